// Past the capacity nothing is written, and the step will be cancelled.
void notify(Notice notice) {
    uint index = atomicAdd(control.report.notices, 1u);
    if (index < push.sizes.notice_capacity) {
        notices[index] = notice;
    }
}

Party party_at(uint slot) { return party_of(slot, colliders[slot], identities[colliders[slot].body]); }
