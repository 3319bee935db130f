/* Assignable variables, turned into SSA form while the DAG is built.
 *
 * Open and close regions through these functions, and they work out each region's parameters and results.
 * A variable that is declared inside a region ends with it. */
#ifndef WAVECC_DAG_VARIABLES_H
#define WAVECC_DAG_VARIABLES_H

#include "dag/builder.h"

/* Numbered in the order of declaration, so an aggregate can be a run of them. */
typedef uint32_t Variable;

typedef struct VariableRun {
    Variable first;
    uint32_t count;
} VariableRun;

typedef struct Variables Variables;

Variables *variables_new(Dag *dag, Arena *scratch);

/* Its value starts as UNDEFINED. */
Variable variables_declare(Variables *variables, ValueType type);
Ref variables_read(const Variables *variables, Variable variable);
void variables_write(Variables *variables, Variable variable, Ref value);

Region variables_open_block(Variables *variables);
Region variables_open_if(Variables *variables, Ref condition, uint16_t hints);

/* `written` covers every variable from outside that the loop may write. Runs may overlap or repeat.
 * To write any other is reported as a bug. */
Region variables_open_loop(Variables *variables, const VariableRun *written, uint32_t run_count,
                           uint16_t hints);

/* Optional: an IF that is closed without it has an empty second arm. */
void variables_else(Variables *variables);

/* Jumps to after the region. `break` leaves a loop; `continue` leaves a block around the loop's body. */
void variables_exit(Variables *variables, Region region);

/* Control that reaches the end of a loop repeats it, and leaves any other region. */
void variables_close(Variables *variables);

#endif
