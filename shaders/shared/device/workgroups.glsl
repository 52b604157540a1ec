// How work is divided among a device's invocations.

const uint GROUP_SIZE = 128u;

uint divide_up(uint count, uint size) { return (count + size - 1u) / size; }
