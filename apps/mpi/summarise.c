/* `stats` on shards. The total passes from rank to rank, as in fold.c. */
#include <string.h>

#include "mpi/shards.h"
#include "verbs/stats.h"

static bool summarise_own(job *self, const shard_set *set, wick_summary *parts) {
    for (int64_t i = set->first; i < set->last; i++) {
        if (set->items[i].end == set->items[i].begin) continue;
        wick_tensor *tensor = shards_load(self, set, i);
        bool done = tensor && stats_summarise(&self->line, tensor, &parts[i - set->first]);
        wick_release(tensor);
        if (!done) return false;
    }
    return true;
}

static bool receive_total(job *self, int from, wick_summary *total) {
    text bytes = {0};
    team_receive(from, &bytes);
    bool ok = job_check_text(self, &bytes);
    if (ok) memcpy(total, bytes.data, sizeof *total);
    text_free(&bytes);
    return ok;
}

static bool merge_in_turn(job *self, const wick_summary *parts, int64_t count,
                          wick_summary *total) {
    team *ranks = &self->team;
    bool ok = job_is_root(self) || receive_total(self, ranks->rank - 1, total);
    for (int64_t i = 0; i < count; i++) wick_summary_merge(total, &parts[i]);
    if (ranks->size == 1) return ok;
    team_send(ranks, (ranks->rank + 1) % ranks->size, &(text){(char *)total, sizeof *total});
    return job_is_root(self) ? receive_total(self, ranks->size - 1, total) : ok;
}

bool job_run_stats(job *self) {
    command *line = &self->line;
    if (command_value(line, "quantiles").kind)
        return problem_set(&line->why,
                           "--quantiles have no state to merge; torch stats takes them");
    shard_set set;
    if (!shards_survey(self, &set, line->arguments[0].words, NULL)) return false;
    int64_t own = set.last - set.first;
    wick_summary *parts = command_allocate(line, (size_t)own, sizeof *parts);
    wick_summary total = {0};
    return job_agree(self, parts && summarise_own(self, &set, parts)) &&
           job_agree(self, merge_in_turn(self, parts, own, &total)) &&
           (!job_is_root(self) || stats_print(line, &total, set.dtype));
}
