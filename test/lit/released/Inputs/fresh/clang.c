// RUN: %clang_cc1 -triple x86_64-linux-gnu -O1 -emit-llvm -o - %s | FileCheck %s
int half(unsigned x) { return x / 2; }
