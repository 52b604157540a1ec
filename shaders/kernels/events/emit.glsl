// Appends a raw event. Past the capacity nothing is written, and the step will be cancelled.
void emit_event(RawEvent event) {
    uint index = atomicAdd(control.report.events, 1u);
    if (index < sizes.event_capacity) {
        events[index] = event;
    }
}
