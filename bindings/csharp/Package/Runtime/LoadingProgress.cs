using System;
using System.Threading;
using System.Threading.Tasks;

namespace Splash
{
    /// <summary>One transition. Any thread may use it; events are raised on the one that calls Poll.</summary>
    public sealed class LoadingProgress : IProgress<float>, IDisposable
    {
        /// <summary>How often an asynchronous wait looks, in milliseconds.</summary>
        const int Interval = 8;

        readonly IntPtr handle;
        readonly Holds[] holds;
        readonly byte[] taken = Native.BufferFor<Native.Event>();
        volatile float reported = float.NaN;
        float announced = float.NaN;

        internal LoadingProgress(IntPtr handle)
        {
            this.handle = handle;
            holds = new[] { new Holds(handle, Gate.Show), new Holds(handle, Gate.Completion), new Holds(handle, Gate.Hide) };
        }

        /// <summary>With the latest progress, whenever that has changed.</summary>
        public event Action<float> Progressed;
        /// <summary>Loading is over and the screen is about to leave. With no screen, it is not raised.</summary>
        public event Action LoadingCompleted;
        /// <summary>With every event of the transition.</summary>
        public event Action<LoadingEvent> Happened;

        /// <summary>Where the transition stands.</summary>
        public Phase Phase => Native.splash_phase(handle);
        /// <summary>Whether the screen covers the game, or never will.</summary>
        public bool IsShown => Native.splash_wait_shown(handle, 0) != Outcome.TimedOut;
        /// <summary>Whether the screen is gone, or there is none.</summary>
        public bool IsHidden => Native.splash_wait_hidden(handle, 0) != Outcome.TimedOut;

        /// <summary>Reports how much is loaded, from 0 to 1. Call it at any rate.</summary>
        public void Report(float value)
        {
            reported = value;
            Native.splash_progress(handle, value);
        }

        /// <summary>Reports what is being loaded. The latest text wins.</summary>
        public void Status(string text) => Native.splash_status(handle, Native.Bytes(text));

        /// <summary>Starts a task, whose weight is its share among its fellows.</summary>
        public LoadingTask StartTask(string name, float weight = 1) => new LoadingTask(handle, IntPtr.Zero, name, weight, false);
        /// <summary>A task that counts towards the whole from now, but starts later.</summary>
        public LoadingTask PlanTask(string name, float weight = 1) => new LoadingTask(handle, IntPtr.Zero, name, weight, true);

        /// <summary>Keeps a gate shut until the result is disposed or collected.</summary>
        public IDisposable Hold(Gate gate, object owner) => holds[(int)gate].Take(owner);
        /// <summary>Keeps the screen from counting as shown, until the owner releases it or is collected.</summary>
        public void HoldShow(object owner) => holds[(int)Gate.Show].Hold(owner);
        /// <summary>Ends the owner's HoldShow, if it has one.</summary>
        public void ReleaseShow(object owner) => holds[(int)Gate.Show].Release(owner);
        /// <summary>Keeps loading from counting as over, until the owner releases it or is collected.</summary>
        public void HoldCompletion(object owner) => holds[(int)Gate.Completion].Hold(owner);
        /// <summary>Ends the owner's HoldCompletion, if it has one.</summary>
        public void ReleaseCompletion(object owner) => holds[(int)Gate.Completion].Release(owner);
        /// <summary>Keeps the screen from counting as gone, until the owner releases it or is collected.</summary>
        public void HoldHide(object owner) => holds[(int)Gate.Hide].Hold(owner);
        /// <summary>Ends the owner's HoldHide, if it has one.</summary>
        public void ReleaseHide(object owner) => holds[(int)Gate.Hide].Release(owner);

        /// <summary>Loading has ended. The screen leaves once nothing holds completion.</summary>
        public void Complete() => Native.splash_complete(handle);
        /// <summary>Calls the transition off, whatever is held.</summary>
        public void Cancel() => Native.splash_cancel(handle);
        /// <summary>Ends the transition as failed, whatever is held.</summary>
        public void Fail(string reason) => Native.splash_fail(handle, Native.Bytes(reason));
        /// <summary>Answers the theme's "press any key", as for a gamepad.</summary>
        public void Dismiss() => Native.splash_dismiss(handle);
        /// <summary>Makes Esc close the screen in this transition.</summary>
        public void CloseOnEsc() => Native.splash_close_on_esc(handle);

        /// <summary>Raises the events for what has happened. Call it once a frame, from one thread.</summary>
        public void Poll()
        {
            var progress = reported;
            if (!float.IsNaN(progress) && progress != announced)
            {
                announced = progress;
                Progressed?.Invoke(progress);
            }
            while (Native.splash_next_event(handle, taken) != 0)
            {
                var next = new LoadingEvent(Native.Read<Native.Event>(taken));
                Happened?.Invoke(next);
                if (next.Kind == EventKind.LoadingCompleted)
                {
                    LoadingCompleted?.Invoke();
                }
            }
        }

        /// <summary>Ends once the screen covers the game, or never will.</summary>
        public Task<Outcome> WaitForShowAsync(CancellationToken cancellation = default(CancellationToken)) =>
            WaitAsync(Native.splash_wait_shown, cancellation);

        /// <summary>Ends once the screen is gone.</summary>
        public Task<Outcome> WaitForHideAsync(CancellationToken cancellation = default(CancellationToken)) =>
            WaitAsync(Native.splash_wait_hidden, cancellation);

        /// <summary>
        /// Runs <paramref name="load"/> once the game is covered, completes, and ends once the screen is
        /// gone. An exception fails or cancels the transition, and is thrown on.
        /// </summary>
        public async Task<Outcome> TransitionAsync(Func<LoadingProgress, Task> load, CancellationToken cancellation = default(CancellationToken))
        {
            try
            {
                await WaitForShowAsync(cancellation);
                await load(this);
                Complete();
                return await WaitForHideAsync(cancellation);
            }
            catch (OperationCanceledException)
            {
                Cancel();
                throw;
            }
            catch (Exception error)
            {
                Fail(error.Message);
                throw;
            }
        }

        /// <summary>Cancels the transition unless it was completed, releases its holds, and ends its waits.</summary>
        public void Dispose()
        {
            Native.splash_free_loading(handle);
            Array.ForEach(holds, gate => gate.ReleaseAll());
        }

        async Task<Outcome> WaitAsync(Func<IntPtr, double, Outcome> wait, CancellationToken cancellation)
        {
            Outcome outcome;
            while ((outcome = wait(handle, 0)) == Outcome.TimedOut)
            {
                await Task.Delay(Interval, cancellation);
            }
            return outcome;
        }
    }
}
