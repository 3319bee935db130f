cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES NONE)

find_package(wavecc 0.2 REQUIRED)
wavecc_add_shaders(kernels SOURCES shaders/multiply.comp shaders/sum.comp GPU gfx1100 DEFINES TILE=8)
