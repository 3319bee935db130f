/* The rows of dag/ops.h for images. */
#ifndef WAVECC_DAG_IMAGE_OPS_H
#define WAVECC_DAG_IMAGE_OPS_H

#define DAG_IMAGE_OPS(X)

#endif
