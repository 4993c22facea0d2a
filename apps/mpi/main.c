/* `torch-mpi`: one command over many files, on the ranks that mpirun or Slurm starts. Every rank
 * runs the command as `torch` does, and the library shares out its passes. Only the root prints. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wick/random.h>
#include <wick/runtime.h>

#include "command/grammar.h"
#include "command/run.h"
#include "command/values.h"
#include "mpi/team.h"
#include "protocol/host.h"

static const char usage[] =
    "Usage: mpirun -n RANKS torch-mpi OP SHARDS... [FLAGS]\n"
    "       mpirun -n RANKS torch-mpi eval FORMULA NAME=SHARDS... [FLAGS]\n"
    "       mpirun -n RANKS torch-mpi stats SHARDS... [FLAGS]\n"
    "       mpirun -n RANKS torch-mpi call FUNCTION.wick SHARDS... [FLAGS]\n"
    "\n"
    "Gives what torch gives for the shards joined, bit for bit, at any number of ranks.\n"
    "SHARDS is a quoted pattern, as in 'shards/*.npy', or a list of files.\n"
    "\n"
    "  --cat DIM    join the shards along this dim (default 0)\n"
    "  --out FILE   write the result, in place of printing it\n"
    "  --traffic    say on stderr how many shards each rank read and how many bytes it sent\n"
    "\n"
    "torch-mpi OP --help shows an op's own flags.\n";

typedef struct job {
    command line; /* first, so that a verb's `run` finds the job */
    team team;
    bool (*run)(command *line); /* the verb's own */
    bool has_met;
} job;

static bool is_root(const job *self) { return self->team.base.rank == 0; }

/* Whether all are well. If not, all have the problem of the lowest rank that is not. */
static bool agree(job *self, bool well) {
    bool has_failed = self->team.base.has_failed; /* and then has said why */
    return wick_team_agree(well ? NULL : self->line.why.text) == WICK_OK ||
           (!(has_failed && !well) && problem_set(&self->line.why, "%s", wick_error_message()));
}

static int64_t least(job *self, int64_t value) {
    return self->team.base.least(&self->team.base, value);
}

typedef struct rank_client {
    client base;
    host host;
    job *job;
    bool wanted_stdin;
} rank_client;

/* A folder is opened by all, to write a file together. A stream is the root's alone. */
static bool open_output(rank_client *self, const message *order, reply *answer) {
    if (!agree(self->job, true)) return false;
    *answer = (reply){.fd = -1};
    if (is_root(self->job)) host_serve(&self->host, order, answer);
    bool is_folder = least(self->job, !is_root(self->job) || (!answer->error && answer->fd >= 0));
    if (is_folder && !is_root(self->job)) host_serve(&self->host, order, answer);
    return true;
}

/* The host would end the process, and leave the other ranks waiting. */
static bool write_output(rank_client *self, const message *order) {
    int fd = order->value == STREAM_FILE ? self->host.file_fd : STDOUT_FILENO;
    return !is_root(self->job) ||
           host_write(&self->host, fd, order->data, order->size) == order->size ||
           problem_set(&self->job->line.why, "cannot write %s: %s",
                       fd == STDOUT_FILENO ? "stdout" : "the file", strerror(errno));
}

static bool serve(client *base, const message *order, reply *answer) {
    rank_client *self = (rank_client *)base;
    if (order->type == MESSAGE_READ_STDIN) {
        self->wanted_stdin = true;
        return false;
    }
    if (order->type == MESSAGE_OPEN_OUTPUT) return open_output(self, order, answer);
    if (order->type == MESSAGE_WRITE && order->value != STREAM_ERR)
        return write_output(self, order);
    bool is_warning = order->value == STREAM_ERR && !*self->job->line.why.text;
    if (order->type == MESSAGE_OPEN_INPUT || order->type == MESSAGE_OPEN_REST || is_warning ||
        is_root(self->job))
        host_serve(&self->host, order, answer);
    return true;
}

/* Takes the flags that `torch` lacks out of the words. */
static bool take_own_flags(job *self, invocation *call, bool *traffic) {
    size_t kept = 0;
    bool flags = true, has_dim = false;
    for (const char **word = call->words; *word; word++) {
        flags &= strcmp(*word, "--") != 0;
        if (flags && strcmp(*word, "--traffic") == 0) {
            if (*traffic) return problem_set(&self->line.why, "--traffic is given more than once");
            *traffic = true;
        } else if (flags && (strcmp(*word, "--cat") == 0 || strncmp(*word, "--cat=", 6) == 0)) {
            if (has_dim) return problem_set(&self->line.why, "--cat is given more than once");
            has_dim = true;
            const char *dim = (*word)[5] ? *word + 6 : *++word;
            if (!dim || !value_as_integer(dim, &self->line.shards.cat.as.integer))
                return problem_set(&self->line.why, "--cat needs an integer");
        } else {
            call->words[kept++] = *word;
        }
    }
    call->words[call->word_count = kept] = NULL;
    return true;
}

/* Bits can differ between instruction sets, so all use the best that all have. */
static void agree_on_isa(job *self) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    int own = sizeof names / sizeof *names - 1;
    while (own > 0 && strcmp(names[own], wick_isa()) != 0) own--;
    wick_set_isa(names[least(self, own)]);
}

static void share_the_machine(job *self) {
    long share = sysconf(_SC_NPROCESSORS_ONLN) / self->team.neighbours;
    if (!invocation_variable(self->line.call, "WICK_THREADS") && share < wick_threads())
        wick_set_threads(share > 0 ? (int)share : 1);
    size_t budget =
        wick_memory_budget() / (getenv("WICK_MEMORY") ? 1 : (size_t)self->team.neighbours);
    wick_set_memory_budget((size_t)least(self, budget < INT64_MAX ? (int64_t)budget : INT64_MAX));
    uint32_t seed = 0;
    if (is_root(self) && getrandom(&seed, sizeof seed, 0) < 0) seed = (uint32_t)getpid();
    self->team.base.broadcast(&self->team.base, 0, &seed, sizeof seed);
    wick_manual_seed(seed);
}

/* How launchers say how many tasks they started. An mpirun inside a step of Slurm's overrules it.
 */
static const struct launcher {
    const char *variable, *name, *advice;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "Open MPI", "use the mpirun of the MPI that torch-mpi was built with"},
    {"PMI_SIZE", "the launcher", "use the mpirun of the MPI that torch-mpi was built with"},
    {"SLURM_STEP_NUM_TASKS", "Slurm", "try srun --mpi=pmi2"},
};

/* Tasks that MPI does not see as one job would each do all of it. */
static bool check_launch(job *self) {
    if (!self->team.allows_threads)
        return problem_set(&self->line.why, "this MPI does not grant MPI_THREAD_FUNNELED");
    for (size_t i = 0; self->team.base.ranks == 1 && i < sizeof launchers / sizeof *launchers;
         i++) {
        const char *tasks = getenv(launchers[i].variable);
        if (!tasks) continue;
        return strcmp(tasks, "1") == 0 ||
               problem_set(&self->line.why, "%s started " WORD " tasks that MPI sees apart; %s",
                           launchers[i].name, tasks, launchers[i].advice);
    }
    return true;
}

static bool is_verb(const command *line, const char *name) {
    return strcmp(line->verb.schema.name, name) == 0;
}

/* A pipe or a device could be read by only one rank, and only once. */
static bool check_operands(command *line) {
    struct stat status;
    for (const char **word = line->words.items; word < line->words.items + line->words.count;
         word++) {
        if (stat(*word, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return problem_set(&line->why, WORD " is a stream, and the ranks need a file", *word);
    }
    return true;
}

/* All the words but the first of a list of shards, as the library takes them. */
static bool list_shards(command *line, word_list *words) {
    const char **rest = command_array(line, words->count, const char *);
    if (!rest) return false;
    for (size_t i = 1; i < words->count; i++) rest[i - 1] = words->items[i];
    line->shards.more_paths = words->count > 1 ? rest : NULL;
    words->count = 1;
    return true;
}

/* Several words are the shards of one operand where there is room for no more. */
static bool find_shards(command *line) {
    if (is_verb(line, "stats")) {
        command_argument(line, "cat")->value = line->shards.cat;
        return true;
    }
    if (!is_verb(line, "call"))
        return line->own_count == 0 || line->arguments[0].param->type == WICK_PARAM_TENSORS ||
               line->arguments[0].words.count < 2 || list_shards(line, &line->arguments[0].words);
    if (!command_load_function(line, *line->arguments[0].words.items, NULL, (wick_load_opts){0}))
        return false;
    bool is_listed =
        wick_function_input_count(line->function) == 1 && line->arguments[1].words.count > 1;
    return !is_listed || list_shards(line, &line->arguments[1].words);
}

static bool run(command *line) {
    job *self = (job *)line;
    self->has_met = true;
    if (!agree(self, check_launch(self) && check_operands(line))) return false;
    agree_on_isa(self);
    share_the_machine(self);
    line->verb.run = self->run;
    bool done = find_shards(line) &&
                command_resolve_and_run(line, is_verb(line, "stats") || is_verb(line, "eval"));
    return agree(self, done);
}

/* Where there is one operand, every word that is not a parameter is a shard of it. */
static bool fill_slots(command *line) {
    size_t operands = 0, positionals = 0;
    for (size_t i = 0; i < line->own_count; i++) {
        const wick_param *param = line->arguments[i].param;
        operands += param->role == WICK_OPERAND && param->type != WICK_PARAM_REALS;
        positionals += param->role == WICK_POSITIONAL ||
                       (param->role == WICK_OPERAND && param->type == WICK_PARAM_REALS);
    }
    word_list all = line->words;
    if (operands != 1 || line->verb.leads_with_text ||
        line->arguments[0].param->type == WICK_PARAM_TENSORS || all.count <= positionals + 1)
        return grammar_fill_slots(line);
    word_list listed = {all.items, all.count - positionals};
    line->words = (word_list){all.items + listed.count - 1, positionals + 1};
    if (!grammar_fill_slots(line)) return false;
    line->words = all;
    line->arguments[0].words = listed;
    return true;
}

static bool begin(job *self, const rank_client *user) {
    command *line = &self->line;
    if (!grammar_read_words(line) || line->wants_help || is_verb(line, "version")) return false;
    if (!line->verb.op && !is_verb(line, "stats") && !is_verb(line, "call") &&
        !is_verb(line, "eval"))
        return problem_set(&line->why, "torch-mpi runs ops, eval, call and stats");
    if (!fill_slots(line))
        return user->wanted_stdin &&
               problem_set(&line->why, "missing tensor operand: torch-mpi takes files, as in "
                                       "'shards/*.npy', and does not read stdin");
    if (!values_parse(line) || (is_verb(line, "eval") && !line->verb.prepare(line))) return false;
    if (command_makes_handles(line)) command_argument(line, "print")->value = WICK_BOOL(true);
    self->run = line->verb.run;
    line->verb.run = run;
    line->verb.resolves_operands = true;
    return true;
}

static void report_traffic(job *self) {
    wick_team *ranks = &self->team.base;
    const int64_t own[] = {ranks->shards_read, self->team.bytes_sent};
    if (!is_root(self)) ranks->send(ranks, 0, own, sizeof own);
    for (int rank = 0; is_root(self) && rank < ranks->ranks; rank++) {
        int64_t its[] = {own[0], own[1]};
        if (rank > 0) ranks->receive(ranks, rank, its, sizeof its);
        fprintf(stderr, "rank %d: read %lld shards, sent %lld bytes\n", rank, (long long)its[0],
                (long long)its[1]);
    }
}

static int run_command_line(job *self, int argc, char **argv) {
    invocation call;
    rank_client user = {{serve}, host_for(argv[1]), self};
    command *line = &self->line;
    *line = (command){.client = &user.base, .call = &call, .shards.cat = WICK_INT(0)};
    bool traffic = false;
    if (invocation_capture(&call, argc, argv, &line->why) &&
        take_own_flags(self, &call, &traffic) && command_check(line, wick_guard_mapped_files()))
        begin(self, &user);
    int status = command_run(line);
    /* A setting can be wrong on one machine alone. */
    if (!self->has_met) agree(self, status == STATUS_DONE);
    if (least(self, status == STATUS_DONE && traffic)) report_traffic(self);
    command_end(line);
    host_free(&user.host);
    invocation_free(&call);
    return status;
}

int main(int argc, char **argv) {
    job self = {.team = team_join(&argc, &argv)};
    wick_set_team(&self.team.base);
    int status = STATUS_DONE;
    if (argc > 1 && strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0)
        status = run_command_line(&self, argc, argv);
    else if (is_root(&self))
        fputs(usage, stdout);
    team_leave();
    return status;
}
