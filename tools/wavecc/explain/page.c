/* An explanation as one page that needs no other file.
 *
 * Each target has a section, with the source beside the listing. Whatever belongs to a source line carries
 * its index as data-line, which is all that the script needs. The user's text only ever stands, escaped,
 * between tags: never in an attribute or in the script. */
#include "tools/wavecc/explain/explanation.h"

#include "support/bits.h"

#include <inttypes.h>

enum { CONTEXT_LINES = 3 };

static const char page_style[] = {
#include "tools/wavecc/explain/page.css.bytes"
};

static const char page_script[] = {
#include "tools/wavecc/explain/page.js.bytes"
};

static void escape(Text *text, String string)
{
    for (size_t at = 0; at < string.length; at++) {
        char byte = string.bytes[at];

        if (byte == '<' || byte == '>' || byte == '&')
            text_append(text, byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;");
        else
            text_append_printable(text, (String){&byte, 1});
    }
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void write_link(Text *text, const Explanation *explanation, uint32_t index)
{
    const wavecc_line *line = explanation->facts->lines[index];

    text_format(text, "<button class=link data-line=%u>", index);
    escape(text, string_from(line->file ? base_name(line->file) : "entry"));
    if (line->file)
        text_format(text, ":%u", line->number);
    text_append(text, "</button>");
}

static void write_target_row(Text *text, const Explanation *explanation, size_t index)
{
    const wavecc_statistics *figures = explanation->statistics;

    if (!figures) {
        const wavecc_diagnostic *first;

        for (size_t at = 0;
             (first = wavecc_result_diagnostic(explanation->result, at)) && first->severity != WAVECC_ERROR;)
            at++;
        text_append(text, "<tr class=failed><th>");
        escape(text, string_from(explanation->name));
        text_append(text, "<td colspan=8>");
        escape(text, string_from(first ? first->message : "out of memory"));
        return;
    }
    text_format(text, "<tr data-target=%zu><th><button class=link>", index);
    escape(text, string_from(explanation->name));
    text_append(text, "</button>");
    if (explanation->executed)
        text_format(text, "<td>%s<td>%" PRIu64 "<td>%" PRIu64 "<td>%" PRIu64, figures->target,
                    explanation->total.executed, explanation->total.cycles, explanation->total.round_trips);
    text_format(text, "<td>%u<td>%u<td>%u<td>%u<td>%u<td>%u<td>%u<td class=words>%s\n", figures->instructions,
                figures->code_bytes, figures->vgprs, figures->sgprs,
                figures->vgpr_spills + figures->sgpr_spills, figures->scratch_bytes, figures->lds_bytes,
                explanation->facts->occupancy);
}

static void write_curve(Text *text, const wavecc_explanation *facts, bool is_vector, uint32_t top)
{
    uint32_t last = 0;

    text_format(text, "<path class=%s d=\"M0 %u", is_vector ? "vgprs" : "sgprs", top);
    for (uint32_t index = 0; index < facts->instruction_count; index++) {
        uint32_t live =
            is_vector ? facts->instructions[index]->live_vgprs : facts->instructions[index]->live_sgprs;

        if (live != last)
            text_format(text, "H%uV%u", index, top - live);
        last = live;
    }
    text_format(text, "H%uV%u\"/>", (uint32_t)facts->instruction_count, top);
}

static void write_plot(Text *text, const Explanation *explanation)
{
    const wavecc_explanation *facts = explanation->facts;
    uint32_t top = 0;

    for (uint32_t line = 0; line < explanation->facts->line_count; line++)
        top = MAX(top, MAX(explanation->costs[line].vgprs, explanation->costs[line].sgprs));
    top = (uint32_t)align_up(top + 1, 8);
    text_append(text, "<div class=plot><h2>Live registers along the listing <span class=vgprs>VGPRs</span> "
                      "<span class=sgprs>SGPRs</span>");
    if (facts->vgprs_for_more_waves)
        text_format(text, " <span class=limit>%u VGPRs would gain waves</span>", facts->vgprs_for_more_waves);
    text_format(text,
                "</h2><div class=axes><span class=top>%u</span><span class=zero>0</span>"
                "<svg viewBox=\"0 0 %u %u\" preserveAspectRatio=none role=img aria-label=\"Live registers\">",
                top, (uint32_t)facts->instruction_count, top);
    write_curve(text, facts, true, top);
    write_curve(text, facts, false, top);
    if (facts->vgprs_for_more_waves && facts->vgprs_for_more_waves < top)
        text_format(text, "<path class=limit d=\"M0 %uH%u\"/>", top - facts->vgprs_for_more_waves,
                    (uint32_t)facts->instruction_count);
    text_append(text, "<path class=marks /></svg></div></div>\n");
}

static void write_peak(Text *text, const Explanation *explanation)
{
    text_format(text, "<div class=peak><h2>Peak: %u VGPRs at ", explanation->facts->peak_vgprs);
    write_link(text, explanation, explanation->facts->peak_line);
    text_format(text, "</h2><p>%s</p><ul>", explanation->facts->allocation);
    for (uint32_t index = 0; index < explanation->facts->holder_count; index++) {
        wavecc_holder holder = *explanation->facts->holders[index];

        text_format(text, "<li><b>%u</b> ", holder.vgprs);
        text_append(text, holder.name ? "<code>" : "unnamed");
        escape(text, string_from(holder.name ? holder.name : ""));
        text_append(text, holder.name ? "</code> " : " ");
        write_link(text, explanation, holder.line);
    }
    text_append(text, "</ul></div>\n");
}

static void write_remark(Text *text, const Explanation *explanation, const wavecc_remark *remark)
{
    text_format(text, "<details class=\"note%s\"><summary>", remark->because ? "" : " plain");
    escape(text, string_from(remark->message));
    text_append(text, "</summary>");
    for (const wavecc_remark *step = remark->because; step; step = step->because) {
        text_append(text, "<div>");
        write_link(text, explanation, step->line);
        text_append_character(text, ' ');
        escape(text, string_from(step->message));
        text_append(text, "</div>");
    }
    text_append(text, "</details>\n");
}

/* The cells that a profile puts in front of a row. The bar behind the cycles is their share of the kernel's.
 */
static void write_executed(Text *text, const Explanation *explanation, const wavecc_costs *costs)
{
    if (!explanation->executed)
        return;
    text_format(text,
                "<i class=ran>%.0" PRIu64 "</i><i class=\"ran cost\" style=--share:%.0f%%>%.0" PRIu64
                "</i><i class=ran>%.0" PRIu64 "</i>",
                costs->executed, 100 * (double)costs->cycles / (double)MAX(explanation->total.cycles, 1),
                costs->cycles, costs->stall_cycles);
}

static void write_head(Text *text, const Explanation *explanation, const char *pane, const char *first,
                       const char *second)
{
    text_format(
        text,
        "<div class=\"pane %s\"><div class=\"row head\">%s<i>%s</i><i>%s</i><i>line</i><code>%s</code></div>",
        pane,
        explanation->executed ? "<i class=ran>executed</i><i class=ran>est. cycles</i><i class=ran>stalls</i>"
                              : "",
        first, second, pane);
}

/* How a line or an instruction meets memory, if it does. */
static void write_accesses(Text *text, const wavecc_costs *costs)
{
    const char *separator = "";

    if (!costs->memory_accesses && !costs->lds_accesses && !costs->round_trips)
        return;
    text_append(text, "<div class=\"note accesses\">");
    if (costs->memory_accesses) {
        text_format(text, "%.1f cache lines for each access",
                    (double)costs->cache_lines / (double)costs->memory_accesses);
        separator = "; ";
    }
    if (costs->lds_accesses) {
        text_format(text, "%s%.1f bank conflicts for each access", separator,
                    (double)costs->bank_conflicts / (double)costs->lds_accesses);
        separator = "; ";
    }
    if (costs->round_trips)
        text_format(text, "%s%" PRIu64 " memory round trips are waited for", separator, costs->round_trips);
    text_append(text, "</div>\n");
}

/* `most` is the largest number of instructions that any line has. */
static void write_source_line(Text *text, const Explanation *explanation, uint32_t index, uint32_t most)
{
    const wavecc_line *line = explanation->facts->lines[index];
    const LineCost *cost = &explanation->costs[index];

    if (cost->is_mentioned) {
        text_format(text, "<div class=row tabindex=0 data-line=%u style=--share:%u%%>", index,
                    (uint32_t)divide_up(100 * (uint64_t)cost->instructions.count, most));
        write_executed(text, explanation, &cost->executed);
        text_format(text, "<i class=cost>%.0u</i><i>%.0u</i><i>%u</i><code>", cost->instructions.count,
                    cost->vgprs, line->number);
    } else {
        text_append(text, "<div class=\"row idle\">");
        write_executed(text, explanation, &cost->executed);
        text_format(text, "<i></i><i></i><i>%u</i><code>", line->number);
    }
    escape(text, (String){line->text.data, line->text.size});
    text_append(text, "</code></div>\n");
    write_accesses(text, &cost->executed);
    for (uint32_t at = 0; at < cost->remarks.count; at++)
        write_remark(text, explanation, cost->remarks.items[at]);
}

/* Writes the lines that nothing mentions from `first` on, up to the end of their file at most, and returns
 * the index after them. Of a long run, such as a header's tables, only the lines next to a mentioned one are
 * shown. */
static uint32_t write_idle_lines(Text *text, const Explanation *explanation, uint32_t first)
{
    const wavecc_explanation *facts = explanation->facts;
    uint32_t end = first + 1;

    while (end < facts->line_count && !facts->lines[end]->starts_file &&
           !explanation->costs[end].is_mentioned)
        end++;

    uint32_t shown_before = facts->lines[first]->starts_file ? 0 : CONTEXT_LINES;
    uint32_t shown_after = end == facts->line_count || facts->lines[end]->starts_file ? 0 : CONTEXT_LINES;

    for (uint32_t index = first; index < end; index++) {
        if (end - first <= 4 * CONTEXT_LINES || index - first < shown_before || end - index <= shown_after)
            write_source_line(text, explanation, index, 1);
        else if (index - first == shown_before)
            text_append(text, "<div class=gap>&#8943;</div>");
    }
    return end;
}

static void write_source(Text *text, const Explanation *explanation)
{
    const wavecc_explanation *facts = explanation->facts;
    uint32_t most = 1;

    for (uint32_t index = 1; index < facts->line_count; index++)
        most = MAX(most, explanation->costs[index].instructions.count);
    write_head(text, explanation, "source", "instr.", "VGPRs");
    for (uint32_t index = 1; index < facts->line_count;) {
        if (facts->lines[index]->starts_file) {
            text_append(text, "<h3>");
            escape(text, string_from(facts->lines[index]->starts_file));
            text_append(text, "</h3>");
        }
        if (explanation->costs[index].is_mentioned)
            write_source_line(text, explanation, index++, most);
        else
            index = write_idle_lines(text, explanation, index);
    }
    text_append(text, "</div>\n");
}

static void write_listing(Text *text, const Explanation *explanation)
{
    const wavecc_explanation *facts = explanation->facts;

    write_head(text, explanation, "listing", "VGPRs", "SGPRs");
    for (size_t index = 0; index < facts->instruction_count; index++) {
        const wavecc_instruction *instruction = facts->instructions[index];

        if (instruction->label)
            text_format(text, "<div class=label>%s:</div>", instruction->label);
        text_format(text, "<div class=row data-line=%u>", instruction->line);
        if (explanation->executed)
            write_executed(text, explanation, &explanation->executed[index]);
        text_format(text, "<i>%u</i><i>%u</i><i>%.0u</i><code>", instruction->live_vgprs,
                    instruction->live_sgprs, facts->lines[instruction->line]->number);
        escape(text, string_from(instruction->text));
        text_append(text, "</code></div>\n");
        if (explanation->executed)
            write_accesses(text, &explanation->executed[index]);
    }
    text_append(text, "</div>\n");
}

void explanation_page(Text *text, const char *title, const Explanation *explanations, size_t count)
{
    text_append(text, "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
                      "content=\"width=device-width\">"
                      "<link rel=icon href=\"data:,\"><title>");
    escape(text, string_from(base_name(title)));
    text_format(text, "</title>\n<style>\n%s</style>\n<header><h1>", page_style);
    escape(text, string_from(title));
    text_append(text,
                explanations->executed
                    ? "</h1><table><tr><th>Shader<th>Target<th>Executed<th>Cycles, estimated<th>Round trips"
                    : "</h1><table><tr><th>Target");
    text_append(text, "<th>Instructions<th>Code "
                      "bytes<th>VGPRs<th>SGPRs<th>Spills<th>Scratch<th>LDS"
                      "<th class=words>Occupancy\n");
    for (size_t index = 0; index < count; index++)
        write_target_row(text, &explanations[index], index);
    text_append(text, "</table></header>\n");
    for (size_t index = 0; index < count; index++) {
        if (!explanations[index].facts)
            continue;
        text_format(text, "<section id=target%zu%s%s>", index,
                    explanations[index].executed ? " class=profiled" : "", index ? " hidden" : "");
        write_plot(text, &explanations[index]);
        write_peak(text, &explanations[index]);
        write_source(text, &explanations[index]);
        write_listing(text, &explanations[index]);
        text_append(text, "</section>\n");
    }
    text_format(text, "<script>\n%s</script>\n", page_script);
}
