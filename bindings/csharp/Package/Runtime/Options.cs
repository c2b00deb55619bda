using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Splash
{
    /// <summary>How to get a screen. Those of the window apply to one that this process starts.</summary>
    public sealed class SplashOptions
    {
        /// <summary>The game's name.</summary>
        public string Title { get; set; }
        /// <summary>A built-in theme's name, or a theme's path.</summary>
        public string Theme { get; set; }
        /// <summary>The path of the window's icon.</summary>
        public string Icon { get; set; }
        /// <summary>Whose timing is learned. The default is the game's path.</summary>
        public string AppId { get; set; }
        /// <summary>The game's own log, which the failure page points to.</summary>
        public string LogPath { get; set; }
        /// <summary>Where to write a log that <c>splash replay</c> reads.</summary>
        public string Record { get; set; }
        /// <summary>The binary. The default is SPLASH_BIN, or else the one beside the game.</summary>
        public string Binary { get; set; }
        /// <summary>A running screen's socket, in place of SPLASH_SOCKET.</summary>
        public string Socket { get; set; }
        /// <summary>Any other options of the <c>splash</c> command.</summary>
        public IList<string> Args { get; } = new List<string>();
        /// <summary>Any options of a screen by name, with their values as text, such as <c>no_learning</c>.</summary>
        public IDictionary<string, string> Named { get; } = new Dictionary<string, string>();
        /// <summary>The window's width in logical pixels.</summary>
        public int Width { get; set; }
        /// <summary>The window's height in logical pixels.</summary>
        public int Height { get; set; }
        /// <summary>Show nothing for this long, so that a quick load shows nothing at all.</summary>
        public TimeSpan Delay { get; set; }
        /// <summary>For tools: never start a screen, and give up on a running one after this long.</summary>
        public TimeSpan ConnectOnly { get; set; }
        /// <summary>Cover the whole monitor.</summary>
        public bool Fullscreen { get; set; }
        /// <summary>Keep the picture still, whatever the system's setting.</summary>
        public bool ReducedMotion { get; set; }
        /// <summary>Neither start a screen nor connect to one.</summary>
        public bool Disabled { get; set; }

        // Under `dotnet` or `mono` the executable is the runtime's, and the game is an assembly.
        static string Game()
        {
            var path = Assembly.GetEntryAssembly()?.Location;
            return string.IsNullOrEmpty(path) ? null : path;
        }

        static string BesideGame()
        {
            var name = Path.DirectorySeparatorChar == '\\' ? "splash.exe" : "splash";
            var path = Path.Combine(AppContext.BaseDirectory ?? "", name);
            var isNamed = !string.IsNullOrEmpty(Environment.GetEnvironmentVariable("SPLASH_BIN"));
            return !isNamed && Path.IsPathRooted(path) && File.Exists(path) ? path : null;
        }

        internal Native.Options ToNative(Native.Pins pins) => new Native.Options
        {
            Title = pins.Of(Title),
            Theme = pins.Of(Theme),
            Icon = pins.Of(Icon),
            AppId = pins.Of(AppId ?? Game()),
            LogPath = pins.Of(LogPath),
            Record = pins.Of(Record),
            Binary = pins.Of(Binary ?? BesideGame()),
            Socket = pins.Of(Socket),
            Args = pins.Of(Args.Select(arg => pins.Of(arg)).ToArray()),
            ArgCount = new IntPtr(Args.Count),
            Width = (uint)Math.Max(Width, 0),
            Height = (uint)Math.Max(Height, 0),
            Delay = Delay.TotalSeconds,
            ConnectOnly = ConnectOnly.TotalSeconds,
            Fullscreen = Native.Flag(Fullscreen),
            ReducedMotion = Native.Flag(ReducedMotion),
            Disabled = Native.Flag(Disabled),
        };
    }

    /// <summary>A transition's own lengths, in place of its theme's.</summary>
    public sealed class Timing
    {
        /// <summary>From nothing to fully opaque.</summary>
        public TimeSpan FadeIn { get; set; }
        /// <summary>From fully opaque to nothing.</summary>
        public TimeSpan FadeOut { get; set; }
        /// <summary>The least time from appearing until loading counts as over.</summary>
        public TimeSpan MinDisplay { get; set; }
        /// <summary>The most that one frame advances a fade; zero for the default.</summary>
        public TimeSpan MaxFrameStep { get; set; }
        /// <summary>How long the screen waits before it appears.</summary>
        public TimeSpan Delay { get; set; }

        internal double[] ToNative() =>
            Array.ConvertAll(new[] { FadeIn, FadeOut, MinDisplay, MaxFrameStep, Delay }, time => time.TotalSeconds);
    }

    /// <summary>How a transition starts.</summary>
    public sealed class BeginOptions
    {
        /// <summary>What is being loaded, such as a level.</summary>
        public string Name { get; set; }
        /// <summary>A theme for this transition alone.</summary>
        public string Theme { get; set; }
        /// <summary>Lengths for this transition alone.</summary>
        public Timing Timing { get; set; }
        /// <summary>Drive only until another client, the game itself, begins.</summary>
        public bool Launcher { get; set; }
        /// <summary>An owner whose HoldShow is in place from the start, so that it cannot be late.</summary>
        public object HoldShow { get; set; }
        /// <summary>Any options of a transition by name, with their values as text.</summary>
        public IDictionary<string, string> Named { get; } = new Dictionary<string, string>();
    }
}
