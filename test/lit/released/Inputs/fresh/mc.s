// RUN: llvm-mc -triple=riscv32 -show-encoding %s | FileCheck %s

sub a0, a1, a2

add a0, a1, a2
