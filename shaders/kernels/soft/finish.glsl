// Ends a node's fine step. After a substep's last it takes its new place, and after any other the next is predicted.
void finish_fine_step(uint index, vec3 moved, float allowance, SoftPace pace) {
    vec3 velocity = soft_motions[index].velocity;
    vec3 before = finish_node(velocity, soft_befores[index].xyz, moved, allowance, pace);
    if (push.fine_step + 1u == push.tick.fine_steps) {
        soft_motions[index].place = moved_place(soft_motions[index].place, before, is_frame(soft_nodes[index]));
    } else {
        soft_befores[index].xyz = before;
        soft_moves[index].xyz = predict_node(velocity, before, soft_drives[index], pace);
    }
    soft_motions[index].velocity = velocity;
}
