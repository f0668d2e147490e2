/* Preloaded into a process, this hides AVX-512 and VNNI from it, so that every library chooses its AVX2 code.
 *
 * ONNX Runtime has no switch for that: it asks the processor. Linux can make the CPUID instruction trap in one process,
 * and the handler then answers in the processor's place. See arch_prctl(2).
 */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Leaf 7's bits for AVX-512, AMX, AVX-VNNI and AVX10, by sub-leaf and register. */
static const unsigned HIDDEN[2][4] = {{0, 0xDC230000, 0x00005842, 0x03C0010C}, {0x00A00030, 0, 0, 0x00080530}};

static void answer(int number, siginfo_t *info, void *context) {
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    const unsigned char *instruction = (const unsigned char *)saved[REG_RIP];
    if (info->si_code != SI_KERNEL || instruction[0] != 0x0F || instruction[1] != 0xA2) {
        signal(number, SIG_DFL); /* A real fault, which now happens again. */
        return;
    }
    const int registers[4] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX};
    unsigned leaf = saved[REG_RAX], subleaf = saved[REG_RCX], told[4];
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, subleaf, told[0], told[1], told[2], told[3]);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    for (int i = 0; i < 4; i++) saved[registers[i]] = told[i] & ~(leaf == 7 && subleaf < 2 ? HIDDEN[subleaf][i] : 0);
    saved[REG_RIP] += 2;
}

__attribute__((constructor)) static void start(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO}, NULL);
    if (syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0)) {
        perror("this processor cannot hide its instructions");
        _exit(1);
    }
}
