# RUN: llvm-mca -mtriple=x86_64 -mcpu=btver2 -all-views=false -summary-view < %s | FileCheck %s
imull %eax, %ebx
