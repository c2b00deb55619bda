namespace Splash
{
    /// <summary>Something that happened in a transition.</summary>
    public sealed class LoadingEvent
    {
        internal LoadingEvent(Native.Event native)
        {
            Kind = native.Kind;
            Outcome = native.Outcome;
            Gate = native.Gate;
            Owners = Native.Text(native.Owners);
        }

        /// <summary>What happened.</summary>
        public EventKind Kind { get; }
        /// <summary>For an abort, why.</summary>
        public Outcome Outcome { get; }
        /// <summary>The gate that is stuck, or that a hold was late for.</summary>
        public Gate Gate { get; }
        /// <summary>Whose holds those are.</summary>
        public string Owners { get; }
    }
}
