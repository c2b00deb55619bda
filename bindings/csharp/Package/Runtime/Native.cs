using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Splash
{
    /// <summary>What the calls in Declarations.cs need: text, flags and pinned memory.</summary>
    internal static partial class Native
    {
        internal static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text + "\0");

        internal static string Text(byte[] bytes) => Encoding.UTF8.GetString(bytes, 0, Array.IndexOf(bytes, (byte)0));

        internal static byte[] BufferFor<T>() => new byte[Marshal.SizeOf<T>()];

        internal static T Read<T>(byte[] buffer)
        {
            using (var pins = new Pins())
            {
                return Marshal.PtrToStructure<T>(pins.Of(buffer));
            }
        }

        internal static byte Flag(bool on) => on ? (byte)1 : (byte)0;

        /// <summary>Keeps what a struct points to in place during a call.</summary>
        internal sealed class Pins : IDisposable
        {
            readonly List<GCHandle> pins = new List<GCHandle>();

            public IntPtr Of(string text) => text == null ? IntPtr.Zero : Of(Bytes(text));

            public IntPtr Of(Array items)
            {
                pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            }

            public Option[] Named(IDictionary<string, string> options) =>
                options.Select(option => new Option { Name = Of(option.Key), Value = Of(option.Value) }).ToArray();

            public void Dispose() => pins.ForEach(pin => pin.Free());
        }
    }
}
