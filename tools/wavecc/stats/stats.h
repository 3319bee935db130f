/* The parts of `wavecc stats`: the shaders that it measures, their comparison with a baseline, and the
 * report. */
#ifndef WAVECC_TOOLS_WAVECC_STATS_STATS_H
#define WAVECC_TOOLS_WAVECC_STATS_STATS_H

#include "support/document.h"
#include "tools/common/number.h"
#include "tools/wavecc/command.h"
#include "tools/wavecc/stats/figures.h"

enum { STATS_VERSION = 1 }; /* of manifests, baselines and the JSON report */

/* One shader, compiled for one target and wave size. Those two and the name identify it. */
typedef struct StatsEntry {
    const char *name;
    wavecc_statistics statistics;

    /* These are not set in an entry that was read from a baseline. */
    wavecc_source source;
    wavecc_options options;
    bool compiled;
    double milliseconds;
} StatsEntry;

typedef VECTOR(StatsEntry) StatsEntries;

/* By name, then target, then wave size. */
int entry_compare(const StatsEntry *a, const StatsEntry *b);
const char *entry_title(Arena *arena, const StatsEntry *entry);

/* The entries in that order. A duplicate is reported as an error in the file at `origin`. */
const StatsEntry **entries_sorted(Invocation *invocation, const StatsEntries *entries, const char *origin);

/* Reads JSON whose top is a map with "shaders" and a "version" that we know. A manifest is written by hand,
 * and may leave the version out. */
typedef enum StatsFile { STATS_MANIFEST, STATS_BASELINE } StatsFile;
Document stats_file_read(Invocation *invocation, const char *path, StatsFile kind);

/* The relative path to `path` from the folder that holds `file`. */
const char *path_relative_to(Arena *arena, const char *path, const char *file);

void entries_add(Invocation *invocation, StatsEntries *entries, const char *name, wavecc_source source,
                 const wavecc_options *options);

/* For a command that takes shaders as its operands, and manifests after --manifest. */
void manifest_check_operands(const Invocation *invocation, size_t manifest_count);
void manifest_read(Invocation *invocation, const char *path, StatsEntries *entries);

/* If there are any `targets`, they replace those that the manifest names. */
void manifest_read_for(Invocation *invocation, const char *path, const char *const *targets, size_t count,
                       StatsEntries *entries);

typedef enum Verdict { VERDICT_BETTER, VERDICT_TOLERATED, VERDICT_WORSE } Verdict;

typedef struct FigureChange {
    const StatsEntry *entry;
    Figure figure;
    uint32_t before, after;
    Verdict verdict;
} FigureChange;

typedef VECTOR(const StatsEntry *) EntryList;

typedef struct BaselineComparison {
    VECTOR(FigureChange) changes;
    EntryList added, removed;
    uint32_t compared, unmeasured; /* entries that both sides have; those that a partial run left out */
    uint32_t verdicts[VERDICT_WORSE + 1];
    uint64_t before[FIGURE_COUNT], after[FIGURE_COUNT]; /* totals, over the entries that both sides have */
} BaselineComparison;

/* What a comparison lets pass. */
typedef struct Gate {
    Tolerance tolerances[FIGURE_COUNT];
    bool ignored[FIGURE_COUNT]; /* any loss in these is tolerated */
    bool is_partial;            /* an entry with no shader has not been removed, only left out */
} Gate;

/* Whether a baseline holds the figure, and so a change in it can be a regression. */
bool figure_is_gated(Figure figure);

/* Empty if there is no such file. */
StatsEntries baseline_read(Invocation *invocation, const char *path);

/* Records the entries. The others that the file has are kept, unless `prunes`. */
void baseline_update(Invocation *invocation, const char *path, const StatsEntries *entries, bool prunes);

BaselineComparison baseline_compare(Invocation *invocation, const char *path, const StatsEntries *baseline,
                                    const StatsEntries *entries, const Gate *gate);

/* A map that starts with the name, target and wave size. */
Document entry_document(Arena *arena, const StatsEntry *entry);

typedef enum ReportFormat { REPORT_TABLE, REPORT_JSON, REPORT_CSV, REPORT_MARKDOWN } ReportFormat;

/* `comparison` is NULL if there is no baseline. */
void stats_report(Text *text, ReportFormat format, const StatsEntries *entries,
                  const BaselineComparison *comparison);

#endif
