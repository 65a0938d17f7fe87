/** @file
 * Instructions of one vendor's GPUs. heddle.h does not include this. A kernel calls them under that vendor's macro.
 */
#ifndef HEDDLE_INTRINSICS_H
#define HEDDLE_INTRINSICS_H

#include <stdint.h>

/* The host has no such functions, so a call from its code does not link. */
#ifdef HD_DEVICE_PASS
#define HD_INTRINSIC_(name) __asm__("llvm." name)
#else
#define HD_INTRINSIC_(name)
#endif

/** @name Under `HD_ARCH_NVIDIA_GPU`
 * A `mask` has a bit for each lane of the warp that makes the call.
 * @{
 */
float hd_nvidia_exp2(float x) HD_INTRINSIC_("nvvm.ex2.approx.f32");         /**< `ex2.approx` */
float hd_nvidia_log2(float x) HD_INTRINSIC_("nvvm.lg2.approx.f");           /**< `lg2.approx` */
float hd_nvidia_rsqrt(float x) HD_INTRINSIC_("nvvm.rsqrt.approx.f");        /**< `rsqrt.approx` */
uint64_t hd_nvidia_clock(void) HD_INTRINSIC_("nvvm.read.ptx.sreg.clock64"); /**< `%clock64` */

/** `prmt`: each of the selector's four lowest nibbles picks one of the eight bytes. */
uint32_t hd_nvidia_permute(uint32_t low, uint32_t high, uint32_t selector) HD_INTRINSIC_("nvvm.prmt");

/** `dp4a`, from sm_61: `sum` plus the products of four pairs of signed bytes. */
int32_t hd_nvidia_dot4(uint32_t a, uint32_t b, int32_t sum) HD_INTRINSIC_("nvvm.idp4a.s.s");

/** `match.any`, from sm_70: the lanes that have the same value. */
uint32_t hd_nvidia_match(uint32_t mask, uint32_t value) HD_INTRINSIC_("nvvm.match.any.sync.i32");

/** `nanosleep`, from sm_70. */
void hd_nvidia_sleep(uint32_t nanoseconds) HD_INTRINSIC_("nvvm.nanosleep");

/** `redux.add`, from sm_80: the sum over the lanes. */
int32_t hd_nvidia_warp_sum(int32_t value, uint32_t mask) HD_INTRINSIC_("nvvm.redux.sync.add");
/** @} */

/** @name Under `HD_ARCH_AMD_GPU`
 * The first three take subnormal numbers for zero.
 * @{
 */
float hd_amd_exp2(float x) HD_INTRINSIC_("amdgcn.exp2.f32"); /**< `v_exp_f32` */
float hd_amd_log2(float x) HD_INTRINSIC_("amdgcn.log.f32");  /**< `v_log_f32` */
float hd_amd_rsqrt(float x) HD_INTRINSIC_("amdgcn.rsq.f32"); /**< `v_rsq_f32` */

/** `v_perm_b32`: each of the selector's bytes picks one of the eight bytes. */
uint32_t hd_amd_permute(uint32_t high, uint32_t low, uint32_t selector) HD_INTRINSIC_("amdgcn.perm");

/** `v_readfirstlane_b32`: the value of the first active lane, in a scalar register. */
uint32_t hd_amd_first_lane(uint32_t value) HD_INTRINSIC_("amdgcn.readfirstlane.i32");
/** @} */

#endif
