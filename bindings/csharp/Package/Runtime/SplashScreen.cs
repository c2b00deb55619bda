using System;

namespace Splash
{
    /// <summary>A loading screen in a process of its own, or the lack of one.</summary>
    public sealed class SplashScreen : IDisposable
    {
        /// <summary>The longest that a game's start is held up for the screen's sake, in seconds.</summary>
        const double StartTimeout = 2;

        readonly IntPtr handle;

        /// <summary>Starts or connects to the screen in the background. Never waits.</summary>
        public SplashScreen(SplashOptions options = null)
        {
            options = options ?? new SplashOptions();
            using (var pins = new Native.Pins())
            {
                var native = options.ToNative(pins);
                handle = Native.splash_start_with(ref native, pins.Named(options.Named), new IntPtr(options.Named.Count));
            }
            // An editor reloads its scripts and keeps native libraries, so nothing else would end it.
            AppDomain.CurrentDomain.DomainUnload += OnEnd;
            AppDomain.CurrentDomain.ProcessExit += OnEnd;
        }

        /// <summary>Why there is no screen, or why the latest Begin was refused; else null.</summary>
        public string Error => Read(Native.splash_error);

        /// <summary>The value of SPLASH_SOCKET for a helper process; null if there is no screen.</summary>
        public string Socket => Read(Native.splash_socket);

        /// <summary>Whether the next transition can cover the attached window.</summary>
        public bool CanCover => Native.splash_can_cover(handle) != 0;

        /// <summary>Starts a transition that this process drives.</summary>
        public LoadingProgress Begin(BeginOptions options = null)
        {
            options = options ?? new BeginOptions();
            var owner = options.HoldShow == null ? null : Holds.NameOf(options.HoldShow);
            using (var pins = new Native.Pins())
            {
                var begin = new Native.Begin
                {
                    Name = pins.Of(options.Name),
                    Theme = pins.Of(options.Theme),
                    Timing = options.Timing == null ? IntPtr.Zero : pins.Of(options.Timing.ToNative()),
                    Holds = pins.Of(new[] { new Native.FirstHold { Gate = Gate.Show, Owner = pins.Of(owner) } }),
                    HoldCount = new IntPtr(owner == null ? 0 : 1),
                    Launcher = Native.Flag(options.Launcher),
                };
                var loading = Native.splash_begin_with(handle, ref begin, pins.Named(options.Named), new IntPtr(options.Named.Count));
                var progress = new LoadingProgress(loading);
                if (owner != null)
                {
                    // Holds of one name are counted, so this takes over from the first with no gap.
                    progress.HoldShow(options.HoldShow);
                    Native.splash_release_first(loading, Gate.Show, Native.Bytes(owner));
                }
                return progress;
            }
        }

        /// <summary>Takes part in the running transition as a helper.</summary>
        public LoadingProgress Join() => new LoadingProgress(Native.splash_join(handle));

        /// <summary>Where the screen is, once it has started; null if it has no window.</summary>
        public Placement GetPlacement()
        {
            var at = Native.BufferFor<Native.Placement>();
            return Native.splash_placement(handle, StartTimeout, at) != 0 ? new Placement(Native.Read<Native.Placement>(at)) : null;
        }

        /// <summary>
        /// Keeps the screen above an X11 window or an HWND, and says whether it can. If so, it returns
        /// once the window can be shown. Zero detaches.
        /// </summary>
        public bool Attach(IntPtr window) =>
            Native.splash_attach(handle, (ulong)window.ToInt64()) != 0 && Native.splash_wait_attached(handle, StartTimeout) != 0;

        /// <summary>While the game's window has a monitor to itself, Begin shows nothing.</summary>
        public void SetExclusiveFullscreen(bool exclusive) =>
            Native.splash_set_exclusive_fullscreen(handle, Native.Flag(exclusive));

        /// <summary>Waits until the screen has acted on all that was sent, and says whether it did so in time.</summary>
        public bool Flush(TimeSpan timeout) => Native.splash_flush(handle, timeout.TotalSeconds) != 0;

        /// <summary>Releases every hold, cancels what is unfinished, ends every wait, and lets the screen go.</summary>
        public void Dispose()
        {
            AppDomain.CurrentDomain.DomainUnload -= OnEnd;
            AppDomain.CurrentDomain.ProcessExit -= OnEnd;
            Native.splash_shutdown(handle);
        }

        void OnEnd(object sender, EventArgs arguments) => Dispose();

        string Read(Func<IntPtr, byte[], IntPtr, IntPtr> read)
        {
            var buffer = new byte[4096];
            return read(handle, buffer, new IntPtr(buffer.Length)) == IntPtr.Zero ? null : Native.Text(buffer);
        }
    }

    /// <summary>Where the screen is, in physical pixels.</summary>
    public sealed class Placement
    {
        readonly Native.Placement at;

        internal Placement(Native.Placement at) => this.at = at;

        /// <summary>Its left edge. Wayland does not tell.</summary>
        public int? X => at.HasPosition != 0 ? at.X : (int?)null;
        /// <summary>Its top edge. Wayland does not tell.</summary>
        public int? Y => at.HasPosition != 0 ? at.Y : (int?)null;
        /// <summary>Its width.</summary>
        public int Width => (int)at.Width;
        /// <summary>Its height.</summary>
        public int Height => (int)at.Height;
        /// <summary>Physical pixels for each logical one.</summary>
        public double Scale => at.Scale;
        /// <summary>Whether it covers its whole monitor.</summary>
        public bool Fullscreen => at.Fullscreen != 0;
        /// <summary>The name of its monitor, if that has one.</summary>
        public string Monitor => Native.Text(at.Monitor);
    }
}
