// Copies runs of staged words into up to eight tables.

void write_word(uint target, uint place, uint word) {
    switch (target) {
        case 0u: target_0[place] = word; break;
        case 1u: target_1[place] = word; break;
        case 2u: target_2[place] = word; break;
        case 3u: target_3[place] = word; break;
        case 4u: target_4[place] = word; break;
        case 5u: target_5[place] = word; break;
        case 6u: target_6[place] = word; break;
        case 7u: target_7[place] = word; break;
    }
}

void write_run(WordRun run) {
    for (uint i = 0u; i < run.count; i++) {
        write_word(run.target, run.first_word + i, staged_words[run.source + i]);
    }
}
