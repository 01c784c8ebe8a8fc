; Something of everything, laid out in the ways that people and tools lay it out.
source_filename = "a;b%c.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%list = type { i32, %list*, [2 x %"in ner"] }
%"in ner" = type <{ i8, double }>
%hidden = type opaque
$shared = comdat any

@text = private unnamed_addr constant [6 x i8] c"a\22{;\\\00", align 1
@head = dso_local global %list { i32 -1, ptr @head, [2 x %"in ner"] zeroinitializer }, section "s", align 8
@end = global ptr getelementptr inbounds (%list, ptr @head, i64 0, i32 2), comdat($shared), !note !0
@far = external thread_local(initialexec) addrspace(1) global %hidden
@numbers = global { half, bfloat, float, x86_fp80, fp128, ppc_fp128 } { half 0xH3C01, bfloat 0xR3F81,
    float 0x36A0000000000000, x86_fp80 0xK3FFF8CCCCCCCCCCCCCCD, fp128 0xL00000000000000013FFF800000000000,
    ppc_fp128 0xM3FF00000000000000000000000000001 }
@other = alias i32, ptr @head
@"größe" = common global i128 0

define internal fastcc noundef range(i32 0, 9) i32 @"odd name"(ptr noalias align 4 %"a b", i32, ptr byval(%list) %l) #0 {
  %2 = load volatile i32, ptr %"a b", align 4, !range !1
  add nuw nsw i32 %0, u0xFF     ; takes the next number
  switch i32 %3, label %"9lives" [
    i32 0, label %4
    i32 -7, label %4
  ]
4: br label %"9lives"
"9lives":
  %r = phi i32 [ 1, %1 ],
               [ ptrtoint (ptr @head to i32), %4 ]
  ret i32 %r
}

define <4 x float> @vectors(<4 x float> %v, <vscale x 2 x i8> %s, ptr %p, i64 %i) {
entry:
  %sum = fadd fast <4 x float> %v, <float 1.5, float -0.0, float 0x7FF8000000000000, float poison>
  %less = fcmp nnan olt <4 x float> %sum, zeroinitializer
  %minus = fneg nsz <4 x float> %sum
  %pick = select <4 x i1> %less, <4 x float> %minus, <4 x float> splat (float 2.5e-1)
  %turn = shufflevector <4 x float> %pick, <4 x float> undef, <4 x i32> <i32 3, i32 poison, i32 0, i32 5>
  %wide = shufflevector <vscale x 2 x i8> %s, <vscale x 2 x i8> poison, <vscale x 4 x i32> zeroinitializer
  %more = or disjoint <vscale x 4 x i8> %wide, splat (i8 1)
  %each = getelementptr nusw nuw i32, ptr %p, <2 x i64> <i64 0, i64 1>
  %both = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %i, i64 3)
  %over = extractvalue { i64, i1 } %both, 1
  %made = insertvalue { i64, [2 x i1] } poison, i1 %over, 1, 1
  %cell = alloca [2 x i16], i64 %i, align 16
  fence syncscope("singlethread") acq_rel
  call void (i1, ...) @llvm.experimental.guard(i1 %over) [ "deopt"(i64 %i, ptr null) ]
  %n = tail call i32 (ptr, ...) @printf(ptr noundef @text, double 0.1) nounwind
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  ret <4 x float> %turn
}

define void @short() { unreachable }

define i32 @throws(ptr %p) personality ptr @printf {
  %v = invoke i32 @throws(ptr @other) #0
          to label %fine unwind label %bad, !note !0
fine:
  ret i32 %v
bad:
  %e = landingpad %"in ner" cleanup
  call void asm "mov $0, $0 ; {x}", "~{memory}"()
  resume %"in ner" %e
}

declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
declare void @llvm.experimental.guard(i1, ...)
declare i32 @printf(ptr nocapture readonly, ...) argmemonly readonly
declare void @llvm.experimental.noalias.scope.decl(metadata)

attributes #0 = { nounwind uwtable(sync) alignstack=16 vscale_range(1,16) "a-key"="a,{value}" "flag" }

!named = !{!0}
!0 = distinct !{!0, !"words", null, !{i8 1}}
!1 = !{i32 0, i32 5}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
