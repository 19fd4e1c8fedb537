/*
 * dlsym itself. glibc works out RTLD_NEXT and RTLD_DEFAULT from the return address, so the hook
 * has to jump to the next dlsym, not call it. No C compiler promises that at every -O level.
 */
    .text
    .globl dlsym, gf_dlsym_entry
    .hidden gf_dlsym_entry, gf_dlsym_route
    .type dlsym, %function
    .type gf_dlsym_entry, %function
#if defined(__arm__)
    .syntax unified
#if defined(__thumb2__)
    .thumb
#endif
#endif
    .p2align 4
dlsym:
gf_dlsym_entry:
    .cfi_startproc
#if defined(__x86_64__)
    endbr64
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    mov 24(%rsp), %rdx
    call gf_dlsym_route
    mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    jmp *%rax
#elif defined(__i386__)
    sub $12, %esp
    .cfi_adjust_cfa_offset 12
    mov 16(%esp), %eax
    mov %eax, (%esp)
    mov 20(%esp), %eax
    mov %eax, 4(%esp)
    mov 12(%esp), %eax
    mov %eax, 8(%esp)
    call gf_dlsym_route
    add $12, %esp
    .cfi_adjust_cfa_offset -12
    jmp *%eax
#elif defined(__aarch64__)
    hint #34 /* bti c */
    stp x29, x30, [sp, #-32]!
    .cfi_adjust_cfa_offset 32
    .cfi_rel_offset x30, 8
    stp x0, x1, [sp, #16]
    mov x2, x30
    bl gf_dlsym_route
    mov x16, x0
    ldp x0, x1, [sp, #16]
    ldp x29, x30, [sp], #32
    .cfi_adjust_cfa_offset -32
    .cfi_restore x30
    br x16
#elif defined(__arm__)
    push {r0, r1, r2, lr} /* r2 only keeps the stack aligned */
    .cfi_adjust_cfa_offset 16
    .cfi_rel_offset lr, 12
    mov r2, lr
    bl gf_dlsym_route
    mov ip, r0
    pop {r0, r1, r2, lr}
    .cfi_adjust_cfa_offset -16
    .cfi_restore lr
    bx ip
#else
#error "the dlsym hook has no entry point for this architecture"
#endif
    .cfi_endproc
    .size dlsym, . - dlsym

    .section .note.GNU-stack, "", %progbits
