/* `wavecc stats`: what shaders cost, and a gate that fails when they come to cost more. */
#include "tools/wavecc/stats/stats.h"

#include "support/bits.h"
#include "support/clock.h"
#include "tools/wavecc/jobs.h"

#include <unistd.h>

enum {
    OPTION_MANIFEST,
    OPTION_JSON,
    OPTION_CSV,
    OPTION_MARKDOWN,
    OPTION_OUTPUT,
    OPTION_BASELINE,
    OPTION_UPDATE,
    OPTION_PRUNE,
    OPTION_PARTIAL,
    OPTION_GATE,
    OPTION_TOLERANCE,
    OPTION_MAX_VGPRS_USED,
    OPTION_MIN_WAVES,
    OPTION_NO_SPILLS,
    OPTION_JOBS,
};

static const Option options[] = {
    [OPTION_MANIFEST] = {"--manifest", "FILE", "take the shaders and their variants from this JSON file"},
    [OPTION_JSON] = {"--json", NULL, "report as JSON"},
    [OPTION_CSV] = {"--csv", NULL, "report as CSV"},
    [OPTION_MARKDOWN] = {"--markdown", NULL, "report as Markdown, for a pull request"},
    [OPTION_OUTPUT] = {"-o", "FILE", "write the report here"},
    [OPTION_BASELINE] = {"--baseline", "FILE", "compare with these figures, and exit with 3 if any is worse"},
    [OPTION_UPDATE] = {"--update", NULL, "record these shaders in the baseline, and keep its other entries"},
    [OPTION_PRUNE] = {"--prune", NULL, "with --update, drop the entries that this run does not name"},
    [OPTION_PARTIAL] = {"--partial", NULL, "this run covers only part of the baseline"},
    [OPTION_GATE] = {"--gate", "FIGURE,...", "only these figures can fail the run; the default is all"},
    [OPTION_TOLERANCE] = {"--tolerance", "[FIGURE=]N[%],...",
                          "allow this loss in instructions, vgprs, occupancy, spills, scratch or lds"},
    [OPTION_MAX_VGPRS_USED] = {"--max-vgprs-used", "N", "exit with 3 if a shader uses more vector registers"},
    [OPTION_MIN_WAVES] = {"--min-waves", "N", "exit with 3 if a shader gets fewer waves per SIMD"},
    [OPTION_NO_SPILLS] = {"--no-spills", NULL, "exit with 3 if a shader spills"},
    [OPTION_JOBS] = {"-j", "N", "compile N shaders at once; the default is one for each core"},
};

typedef struct StatsRun {
    Invocation *invocation;
    VECTOR(const char *) manifests;
    const char *output, *baseline;
    ReportFormat format;
    bool updates, prunes, no_spills;
    Gate gate;
    bool has_chosen_figures;
    const char *needs_baseline; /* an option that was given and means nothing without one */
    uint32_t max_vgprs, min_waves;
    unsigned threads;

    StatsEntries entries;
    wavecc_result **results;
    ExitStatus compile_status;
    const char *warned_of; /* the name of the last shader whose sizes were looked at */
} StatsRun;

/* An option names a figure in full, or by a word that may stand for two. */
static bool word_names_figure(const char *word, Figure figure)
{
    static const char *const words[FIGURE_COUNT] = {
        [FIGURE_VGPR_SPILLS] = "spills",       [FIGURE_SGPR_SPILLS] = "spills",
        [FIGURE_SCRATCH_BYTES] = "scratch",    [FIGURE_LDS_BYTES] = "lds",
        [FIGURE_WAVES_PER_SIMD] = "occupancy",
    };

    return figure_is_gated(figure) &&
           (!strcmp(word, figure_name(figure)) || (words[figure] && !strcmp(word, words[figure])));
}

static void require_figure(const StatsRun *stats, const char *word)
{
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (word_names_figure(word, figure))
            return;
    command_misused(
        stats->invocation,
        "unknown figure '%s'; the figures are instructions, vgprs, occupancy, spills, scratch and lds", word);
}

static void set_tolerances(StatsRun *stats, const char *list)
{
    for (char *rest = string_copy(stats->invocation->arena, string_from(list)); rest;) {
        char *value = strsep(&rest, ",");
        const char *word = strchr(value, '=') ? strsep(&value, "=") : NULL; /* none means every figure */
        const char *digits = strsep(&value, "%");
        Numeral amount;

        if (!numeral_parse(&amount, string_from(digits)) || !(amount.real >= 0) || (value && *value))
            command_misused(stats->invocation,
                            "--tolerance takes [FIGURE=]N or [FIGURE=]N%%, with commas between; not '%s'",
                            list);
        if (word)
            require_figure(stats, word);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (!word || word_names_figure(word, figure))
                stats->gate.tolerances[figure] = (Tolerance){amount.real, .is_percent = value != NULL};
    }
}

/* The first --gate replaces the default, and later ones add to it. */
static void choose_figures(StatsRun *stats, const char *list)
{
    for (Figure figure = 0; figure < FIGURE_COUNT && !stats->has_chosen_figures; figure++)
        stats->gate.ignored[figure] = true;
    stats->has_chosen_figures = true;
    for (char *rest = string_copy(stats->invocation->arena, string_from(list)); rest;) {
        const char *word = strsep(&rest, ",");

        require_figure(stats, word);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            stats->gate.ignored[figure] &= !word_names_figure(word, figure);
    }
}

static void apply(StatsRun *stats, const Setting *setting)
{
    const Invocation *invocation = stats->invocation;

    if (setting->option == OPTION_UPDATE || setting->option == OPTION_PARTIAL ||
        setting->option == OPTION_GATE || setting->option == OPTION_TOLERANCE)
        stats->needs_baseline = setting->spelling;
    switch (setting->option) {
    case OPTION_MANIFEST: VECTOR_PUSH(invocation->arena, &stats->manifests, setting->value); break;
    case OPTION_JSON: stats->format = REPORT_JSON; break;
    case OPTION_CSV: stats->format = REPORT_CSV; break;
    case OPTION_MARKDOWN: stats->format = REPORT_MARKDOWN; break;
    case OPTION_OUTPUT: stats->output = setting->value; break;
    case OPTION_BASELINE: stats->baseline = setting->value; break;
    case OPTION_UPDATE: stats->updates = true; break;
    case OPTION_PRUNE: stats->prunes = true; break;
    case OPTION_PARTIAL: stats->gate.is_partial = true; break;
    case OPTION_GATE: choose_figures(stats, setting->value); break;
    case OPTION_TOLERANCE: set_tolerances(stats, setting->value); break;
    case OPTION_MAX_VGPRS_USED:
        stats->max_vgprs = (uint32_t)setting_number(invocation, setting, 0, UINT16_MAX);
        break;
    case OPTION_MIN_WAVES:
        stats->min_waves = (uint32_t)setting_number(invocation, setting, 0, UINT16_MAX);
        break;
    case OPTION_NO_SPILLS: stats->no_spills = true; break;
    default: stats->threads = (unsigned)setting_number(invocation, setting, 0, UINT16_MAX); break;
    }
}

/* With a baseline, a file is named by its path from that baseline, so the current folder does not matter. */
static void gather_entries(StatsRun *stats)
{
    Invocation *invocation = stats->invocation;

    for (uint32_t i = 0; i < stats->manifests.count; i++)
        manifest_read(invocation, stats->manifests.items[i], &stats->entries);
    for (uint32_t i = 0; i < invocation->files.count; i++) {
        wavecc_source source = command_source(invocation, invocation->files.items[i]);
        const char *name = stats->baseline && !source.text
                               ? path_relative_to(invocation->arena, source.name, stats->baseline)
                               : source.name;

        entries_add(invocation, &stats->entries, name, source, &invocation->compile);
    }
}

static void compile_entry(void *context, size_t index)
{
    const StatsRun *stats = context;
    StatsEntry *entry = &stats->entries.items[index];
    double start = clock_milliseconds();

    wavecc_compile(&entry->source, &entry->options, &stats->results[index]);
    entry->milliseconds = clock_milliseconds() - start;
}

/* One warning serves all the targets and wave sizes of a shader, which follow one another. */
static void warn_of_default_sizes(StatsRun *stats, const StatsEntry *entry, const wavecc_result *result)
{
    if (stats->warned_of && !strcmp(stats->warned_of, entry->name))
        return;
    stats->warned_of = entry->name;
    if (command_warn_of_default_sizes(stats->invocation, &entry->options, result, entry->name))
        stats->compile_status = MAX(stats->compile_status, STATUS_BAD_INPUT);
}

static void finish_entry(void *context, size_t index)
{
    StatsRun *stats = context;
    StatsEntry *entry = &stats->entries.items[index];
    ExitStatus status = command_report(stats->invocation, stats->results[index]);

    entry->compiled = status == STATUS_OK;
    if (entry->compiled) {
        entry->statistics = *wavecc_result_statistics(stats->results[index]);
        warn_of_default_sizes(stats, entry, stats->results[index]);
    } else {
        command_error(stats->invocation, "%s failed to compile",
                      entry_title(stats->invocation->arena, entry));
        stats->compile_status =
            MAX(stats->compile_status, status == STATUS_BUG ? STATUS_BUG : STATUS_BAD_INPUT);
    }
    wavecc_result_free(stats->results[index]);
}

/* Each of these three reports the faults that it finds, and returns how many there were. */

static uint32_t report_overruns(const StatsRun *stats)
{
    const struct {
        Figure figure;
        uint32_t least, most;
    } budgets[] = {
        {FIGURE_VGPRS, 0, stats->max_vgprs},
        {FIGURE_WAVES_PER_SIMD, stats->min_waves, UINT32_MAX},
        {FIGURE_VGPR_SPILLS, 0, stats->no_spills ? 0 : UINT32_MAX},
        {FIGURE_SGPR_SPILLS, 0, stats->no_spills ? 0 : UINT32_MAX},
    };
    uint32_t count = 0;

    for (uint32_t index = 0; index < stats->entries.count; index++) {
        const StatsEntry *entry = &stats->entries.items[index];

        for (size_t i = 0; entry->compiled && i < COUNT_OF(budgets); i++) {
            uint32_t value = figure_of(&entry->statistics, budgets[i].figure);
            bool is_low = value < budgets[i].least;

            if (!is_low && value <= budgets[i].most)
                continue;
            command_error(stats->invocation, "%s: %s is %u, and the budget is at %s %u",
                          entry_title(stats->invocation->arena, entry), figure_name(budgets[i].figure), value,
                          is_low ? "least" : "most", is_low ? budgets[i].least : budgets[i].most);
            count++;
        }
    }
    return count;
}

static uint32_t report_regressions(const Invocation *invocation, const BaselineComparison *comparison)
{
    for (uint32_t i = 0; i < comparison->changes.count; i++) {
        const FigureChange *change = &comparison->changes.items[i];

        if (change->verdict == VERDICT_WORSE)
            command_error(invocation, "%s: %s went from %u to %u",
                          entry_title(invocation->arena, change->entry), figure_name(change->figure),
                          change->before, change->after);
    }
    return comparison->verdicts[VERDICT_WORSE];
}

/* A shader that is renamed, or compiled for another target, no longer meets its entry, and any regression in
 * it would go unseen. */
static uint32_t report_uncompared(const StatsRun *stats, const BaselineComparison *comparison)
{
    const Invocation *invocation = stats->invocation;

    for (uint32_t i = 0; i < comparison->removed.count; i++)
        command_error(
            invocation,
            "%s is in the baseline, but no shader of this run is; --partial allows that, and --update "
            "--prune drops the entry",
            entry_title(invocation->arena, comparison->removed.items[i]));
    if (comparison->compared || stats->compile_status != STATUS_OK)
        return comparison->removed.count;
    command_error(invocation,
                  "nothing was compared: no shader of this run has an entry in '%s' for its name, "
                  "target and wave size",
                  stats->baseline);
    return comparison->removed.count + 1;
}

static ExitStatus conclude(StatsRun *stats, const StatsEntries *baseline)
{
    Invocation *invocation = stats->invocation;
    BaselineComparison comparison = {0};
    Text report = {.arena = invocation->arena};

    if (stats->baseline)
        comparison = baseline_compare(invocation, stats->baseline, baseline, &stats->entries, &stats->gate);
    stats_report(&report, stats->format, &stats->entries, stats->baseline ? &comparison : NULL);
    command_write(invocation, stats->output, text_string(&report));

    uint32_t faults = report_overruns(stats);
    if (stats->entries.count == 0) {
        command_error(invocation, "nothing was measured: the manifest lists no shader");
        faults++;
    }
    if (stats->baseline && !stats->updates) {
        faults += report_regressions(invocation, &comparison);
        faults += report_uncompared(stats, &comparison);
    }

    ExitStatus status = stats->compile_status != STATUS_OK ? stats->compile_status
                        : faults                           ? STATUS_CHECK_FAILED
                                                           : STATUS_OK;
    if (stats->updates && status == STATUS_OK)
        baseline_update(invocation, stats->baseline, &stats->entries, stats->prunes);
    else if (stats->updates)
        command_error(invocation, "the baseline is left as it was, since the run failed");
    return status;
}

static void check_usage(const StatsRun *stats)
{
    const Invocation *invocation = stats->invocation;

    manifest_check_operands(invocation, stats->manifests.count);
    if (stats->needs_baseline && !stats->baseline)
        command_misused(invocation, "%s needs --baseline", stats->needs_baseline);
    if (stats->prunes && !stats->updates)
        command_misused(invocation, "--prune needs --update");
    if (stats->prunes && stats->gate.is_partial)
        command_misused(invocation, "--prune would drop the entries that --partial leaves out");
    if (stats->baseline && !stats->updates && access(stats->baseline, F_OK) != 0)
        command_fail(invocation, "there is no baseline '%s'; --update creates it", stats->baseline);
}

static ExitStatus stats_main(Invocation *invocation)
{
    StatsRun stats = {.invocation = invocation, .output = "-", .max_vgprs = UINT32_MAX};

    for (uint32_t i = 0; i < invocation->settings.count; i++)
        apply(&stats, &invocation->settings.items[i]);
    check_usage(&stats);
    stats.gate.is_partial |= stats.updates && !stats.prunes;

    /* A baseline is read even if it is to be pruned, so that one which we cannot read is never lost. */
    StatsEntries baseline = stats.baseline ? baseline_read(invocation, stats.baseline) : (StatsEntries){0};
    CommandOutput outputs[] = {{stats.output, .kind = OUTPUT_REPORT},
                               {stats.baseline, .kind = OUTPUT_UPDATE}};

    gather_entries(&stats);
    for (uint32_t i = 0; i < stats.entries.count; i++)
        command_note_input(invocation, stats.entries.items[i].source.name);
    command_check_outputs(invocation, outputs, stats.updates ? 2 : 1);
    stats.results = ARENA_ARRAY(invocation->arena, wavecc_result *, stats.entries.count);
    jobs_run(invocation, &(Jobs){stats.entries.count, stats.threads, &stats, compile_entry, finish_entry});
    return conclude(&stats, &baseline);
}

const Subcommand stats_command = {
    .name = "stats",
    .operands = "FILE... | --manifest FILE",
    .summary = "report registers, occupancy and size, and catch regressions",
    .example =
        "wavecc stats --manifest shaders.json --baseline baseline.json --gate occupancy,spills,scratch",
    .options = options,
    .option_count = COUNT_OF(options),
    .compiles = true,
    .main = stats_main,
};
