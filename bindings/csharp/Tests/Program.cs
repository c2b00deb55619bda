using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Splash.Tests
{
    /// <summary>The C# side of tests/e2e/bindings, and of the benchmark. Its argument names what to do.</summary>
    static class Program
    {
        static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

        static void Main(string[] args)
        {
            switch (args[0])
            {
                case "story": Story().Wait(); break;
                case "owners": Owners().Wait(); break;
                case "level": Level().Wait(); break;
                case "reload": Reload(); break;
                case "fail": Fail(); break;
                case "time": Time(); break;
                default: throw new ArgumentException(args[0]);
            }
        }

        static void Check(bool holds, [CallerLineNumber] int line = 0)
        {
            if (!holds)
            {
                throw new InvalidOperationException("the check in line " + line + " failed");
            }
        }

        /// <summary>Fails in its first millisecond, with options that are given by name.</summary>
        static void Fail() =>
            new SplashScreen(new SplashOptions { Named = { ["on_lost"] = "explain", ["record"] = "log.jsonl" } })
                .Begin(new BeginOptions { Named = { ["name"] = "Harbour" } }).Fail("data missing");

        /// <summary>What a short wait gives, once the screen has heard all.</summary>
        static async Task<Outcome> Briefly(SplashScreen screen, Task<Outcome> wait)
        {
            screen.Flush(Patience);
            return await Task.WhenAny(wait, Task.Delay(400)) == wait ? wait.Result : Outcome.TimedOut;
        }

        /// <summary>The story that every binding tells. tests/e2e/bindings/story.rs has what it must print.</summary>
        static async Task Story()
        {
            using (var screen = new SplashScreen(new SplashOptions { Title = "Starfall", Record = "log.jsonl" }))
            using (var loading = screen.Begin(new BeginOptions { Name = "Harbour" }))
            {
                var owner = "first frame";
                loading.Status("Tëxtures");
                loading.Report(0.5f);
                loading.HoldCompletion(owner);
                Console.WriteLine(await loading.WaitForShowAsync());

                Console.ReadLine();
                using (var sounds = loading.StartTask("Sounds", weight: 2))
                {
                    sounds.SetTotal(3);
                    sounds.Increment(3);
                }
                loading.Complete();
                Console.WriteLine(await Briefly(screen, loading.WaitForHideAsync()));
                loading.ReleaseCompletion(owner);
                Console.WriteLine(await loading.WaitForHideAsync());

                loading.Happened += happened => Console.WriteLine(happened.Kind);
                loading.Poll();
            }
        }

        // On a thread that ends, so that no stack still refers to the owner.
        static void HoldAndForget(LoadingProgress loading)
        {
            var thread = new Thread(() => loading.HoldHide(new object()));
            thread.Start();
            thread.Join();
        }

        static async Task Owners()
        {
            using (var screen = new SplashScreen(new SplashOptions { Width = 320, Height = 200, Args = { "--renderer=cpu" } }))
            {
                Check(screen.GetPlacement().Width == 320 && screen.GetPlacement().X == 160 && screen.Error == null);
                object first = new object(), second = new object();
                var loading = screen.Begin(new BeginOptions { HoldShow = first, Timing = new Timing() });
                loading.HoldShow(first);
                loading.HoldShow(second);
                loading.HoldCompletion(7);
                var guard = loading.Hold(Gate.Completion, first);
                loading.ReleaseShow(first);
                loading.ReleaseShow(first);
                Check(await Briefly(screen, loading.WaitForShowAsync()) == Outcome.TimedOut && !loading.IsShown);
                loading.ReleaseShow(second);
                Check(await loading.WaitForShowAsync() == Outcome.Reached);

                var log = "";
                loading.Progressed += progress => log += progress * 4 + " ";
                loading.LoadingCompleted += () => log += "completed ";
                loading.Happened += late => log += late.Kind == EventKind.Late ? late.Owners + " " : "";
                await Task.Run(() => ((IProgress<float>)loading).Report(0.25f));
                loading.HoldShow("spät");
                loading.Complete();
                loading.ReleaseCompletion(7);
                Check(await Briefly(screen, loading.WaitForHideAsync()) == Outcome.TimedOut && loading.Phase == Phase.Shown);
                HoldAndForget(loading);
                guard.Dispose();
                while (!loading.IsHidden)
                {
                    GC.Collect();
                    await Task.Delay(20);
                }
                Check(log.Length == 0);
                loading.Poll();
                loading.Poll();
                Check(log == "1 spät completed ");

                var unfinished = screen.Begin();
                var wait = unfinished.WaitForHideAsync();
                screen.Dispose();
                Check(await wait != Outcome.Reached && unfinished.IsHidden);
            }
        }

        static Task LoadLevel(string name, LoadingProgress progress) => Task.Run(() =>
        {
            progress.Report(0.5f);
            File.ReadAllBytes(name);
        });

        static async Task ChangeLevel(SplashScreen screen, string level)
        {
            using (var loading = screen.Begin(new BeginOptions { Name = level }))
            {
                await loading.TransitionAsync(progress => LoadLevel(level, progress));
            }
        }

        static async Task Level()
        {
            using (var screen = new SplashScreen(new SplashOptions { Record = "log.jsonl", Args = { "--on-lost=close" } }))
            {
                await ChangeLevel(screen, "harbour.pak");
                var failed = ChangeLevel(screen, "missing.pak");
                await Task.WhenAny(failed);
                Check(failed.Exception.InnerException is FileNotFoundException && screen.Flush(Patience));
            }
        }

        /// <summary>As Unity's editor reloads scripts. Only Mono has such domains.</summary>
        static void Reload()
        {
#if !NET
            var scripts = AppDomain.CreateDomain("scripts");
            scripts.DoCallBack(() => Console.WriteLine(new SplashScreen().Begin().WaitForShowAsync().Result));
            Console.ReadLine();
            AppDomain.Unload(scripts);
            Console.ReadLine();
#endif
        }

        /// <summary>Prints the nanoseconds that one Report takes.</summary>
        static void Time()
        {
            // With no separators, which Mono's compiler misreads.
            const int Calls = 20000000;
            using (var screen = new SplashScreen())
            using (var loading = screen.Join())
            {
                Check(screen.Flush(Patience));
                var times = new double[5];
                for (var run = 0; run < times.Length; run++)
                {
                    var watch = Stopwatch.StartNew();
                    for (var call = 0; call < Calls; call++)
                    {
                        loading.Report(call * 1e-8f);
                    }
                    times[run] = watch.Elapsed.TotalMilliseconds * 1e6 / Calls;
                }
                Array.Sort(times);
                Console.WriteLine(times[times.Length / 2]);
            }
        }
    }
}
