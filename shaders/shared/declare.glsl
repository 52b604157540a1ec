// How enums, flags and tables are declared. The build reads these macros' uses, one to a line, and writes
// their Rust counterparts.

// `#define Name ENUM` or `#define Name FLAGS` starts a type. Its members are the `const Name`s, less their
// common prefix. A struct's field of that type gets a typed getter in Rust.
#define ENUM uint
#define FLAGS uint

// A table is an array with one record for each of something, which `per` names, such as PER_BODY. This one
// declaration sizes it, binds it and says what becomes of it:
//
//   SAVED     State that the user described, or its motion. It is hashed, handed between backends, and opens
//             in every later release.
//   CACHED    State that steps have learnt. As SAVED, but a later release may find it anew.
//   RESIDENT  Keeps its contents on the device, and never comes back from it.
//   ZEROED    Zero to begin with. What a step leaves there means nothing to the next.
//   SCRATCH   May hold anything until a step writes it.
//
// The build keeps the buffers that a kernel uses, numbers them, and marks those that it only reads. Shared
// functions may read any table. In Rust such a function takes the table as its first argument, or a struct of
// slices if it reads several.
#define TABLE(Record, name, per, lifetime) layout(std430, binding = 0) buffer name##_block { Record name[]; };

// A table of one record.
#define SINGLE(Record, name, lifetime) layout(std430, binding = 0) buffer name##_block { Record name; };

// A table whose records are pages of this many floats. It may outgrow one buffer, so a kernel sees one chunk of it.
#define PAGED_TABLE(floats, name, per, lifetime) layout(std430, binding = 0) buffer name##_block { float name[]; };

// An array that whoever dispatches the kernel binds: staged input, a renderer's buffer, or another table.
#define EXTERNAL(Record, name) layout(std430, binding = 0) buffer name##_block { Record name[]; };

// The SAVED, CACHED and host tables from here to the end of the file are fields of this Rust struct.
#define HOST_STRUCT(Name)

// A Rust collection that only the host has. It is reserved and shrunk with the tables, and is no part of the state.
#define HOST_TABLE(Type, name, per)

// Reads a word that a kernel's other invocations may write meanwhile. Kernels define it as an atomic load.
#ifndef relaxed_load
#define relaxed_load(word) word
#endif

// Gives a function whose lanes diverge a second translation, `function_in_lanes`; see `shaders/shared.glsl`.
#define IN_LANES(function)
