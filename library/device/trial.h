/* Running a dispatch on the emulator, after a trial of the unoptimized build where one is needed. */
#ifndef WAVECC_LIBRARY_DEVICE_TRIAL_H
#define WAVECC_LIBRARY_DEVICE_TRIAL_H

#include "library/device/report.h"

/* Runs the module's dispatch and fills in the report. Returns false, with memory and the report as they were,
 * if the dispatch must be made again with Dispatch.writes_anywhere. */
bool emulate_dispatch(Device *memory, const wavecc_module *module, Dispatch dispatch, wavecc_report *report);

#endif
