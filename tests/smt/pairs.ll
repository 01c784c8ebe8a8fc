; Each comment names a source and a target, perhaps a bound, and what the bounded check must answer.
; `unproved` marks a wrong pair for which the interpreter may have no witness.

declare void @event()
declare void @use(ptr)
declare void @use_two(ptr, ptr)
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare void @may_throw() memory(none)
declare void @hidden() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.assume(i1)
declare void @llvm.experimental.guard(i1, ...)

; copy -> copy_checked at 9: bounded
; copy -> copy_checked at 1: bounded, not entering wide
; copy -> copy_unchecked at 1: bounded, not entering wide
; copy -> copy_unchecked at 2: refuted
define void @copy(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %from, i64 %i
  %q = getelementptr inbounds i32, ptr %to, i64 %i
  %v = load i32, ptr %p
  %w = add nsw i32 %v, 1
  store i32 %w, ptr %q
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @copy_checked(ptr %to, ptr %from, i64 %n) {
entry:
  %a = ptrtoint ptr %to to i64
  %b = ptrtoint ptr %from to i64
  %gap = sub i64 %a, %b
  %far = icmp uge i64 %gap, 8
  call void @copy_in_pairs(ptr %to, ptr %from, i64 %n, i1 %far)
  ret void
}

define void @copy_unchecked(ptr %to, ptr %from, i64 %n) {
  call void @copy_in_pairs(ptr %to, ptr %from, i64 %n, i1 true)
  ret void
}

define void @copy_in_pairs(ptr %to, ptr %from, i64 %n, i1 %allowed) {
entry:
  %even = and i64 %n, -2
  %any = icmp ne i64 %even, 0
  %go = and i1 %any, %allowed
  br i1 %go, label %wide, label %loop
wide:
  %j = phi i64 [ 0, %entry ], [ %j.next, %wide ]
  %ps = getelementptr inbounds i32, ptr %from, i64 %j
  %qs = getelementptr inbounds i32, ptr %to, i64 %j
  %vs = load <2 x i32>, ptr %ps, align 4
  %ws = add <2 x i32> %vs, <i32 1, i32 1>
  store <2 x i32> %ws, ptr %qs, align 4
  %j.next = add nuw i64 %j, 2
  %done = icmp eq i64 %j.next, %even
  br i1 %done, label %middle, label %wide
middle:
  %all = icmp eq i64 %even, %n
  br i1 %all, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %even, %middle ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %from, i64 %i
  %q = getelementptr inbounds i32, ptr %to, i64 %i
  %v = load i32, ptr %p
  %w = add nsw i32 %v, 1
  store i32 %w, ptr %q
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; clear -> set_2000 at 1000: proved
; clear -> set_1999 at 1000: refuted
; clear -> set_2001 at 1000: refuted
; clear -> set_1999 at 999: unknown
define void @clear(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i16, ptr %p, i64 %i
  store i16 257, ptr %q
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @set_2000(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2000, i1 false)
  ret void
}

define void @set_1999(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 1999, i1 false)
  ret void
}

define void @set_2001(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2001, i1 false)
  ret void
}

; count -> count_but_five at 0: bounded
; count -> count_but_five at 4: bounded
; count -> count_but_five at 5: refuted
; count -> spin_at_three at 2: bounded, not entering spin
; count -> spin_at_three at 3: refuted
define i32 @count(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %body
body:
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %i
}

define i32 @count_but_five(i32 %n) {
  %five = icmp eq i32 %n, 5
  %r = select i1 %five, i32 0, i32 %n
  ret i32 %r
}

define i32 @spin_at_three(i32 %n) {
entry:
  %three = icmp eq i32 %n, 3
  br i1 %three, label %spin, label %exit
spin:
  br label %spin
exit:
  ret i32 %n
}

; wait -> nothing: refuted
; wait_in_vain -> nothing: proved
; wait -> wait_in_vain: refuted
define void @wait(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @wait_in_vain(i1 %c) mustprogress {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @nothing(i1 %c) {
  ret void
}

; side_entry -> one: refuted
define i8 @side_entry(i1 noundef %d) mustprogress {
entry:
  %u = and i1 undef, %d
  %w = xor i1 undef, %u
  %c = freeze i1 %w
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %exit
b:
  br label %a
exit:
  ret i8 0
}

define i8 @one(i1 noundef %d) mustprogress {
  ret i8 1
}

; branch_on_undef -> one: vacuous
define i8 @branch_on_undef(i1 noundef %d) {
  br i1 undef, label %a, label %b
a:
  ret i8 0
b:
  ret i8 2
}

; frozen -> frozen_plus_three: proved
; frozen -> unfrozen: refuted
; frozen -> frozen_twice: refuted
; frozen_twice -> frozen: proved
; frozen_undef -> plain_undef: unproved
; plain_undef -> frozen_undef: proved
; undef_plus_itself -> odd: proved
; undef_doubled -> odd: refuted
define <2 x i32> @frozen(i32 %x) {
  %f = freeze i32 %x
  %v = insertelement <2 x i32> poison, i32 %f, i32 0
  %w = insertelement <2 x i32> %v, i32 %f, i32 1
  ret <2 x i32> %w
}

define <2 x i32> @frozen_plus_three(i32 %x) {
  %less = sub i32 %x, 3
  %g = freeze i32 %less
  %sum = add i32 %g, 3
  %v = insertelement <2 x i32> poison, i32 %sum, i32 0
  %w = insertelement <2 x i32> %v, i32 %sum, i32 1
  ret <2 x i32> %w
}

define <2 x i32> @unfrozen(i32 %x) {
  %v = insertelement <2 x i32> poison, i32 %x, i32 0
  %w = insertelement <2 x i32> %v, i32 %x, i32 1
  ret <2 x i32> %w
}

define <2 x i32> @frozen_twice(i32 %x) {
  %f = freeze i32 %x
  %g = freeze i32 %x
  %v = insertelement <2 x i32> poison, i32 %f, i32 0
  %w = insertelement <2 x i32> %v, i32 %g, i32 1
  ret <2 x i32> %w
}

define i32 @frozen_undef() {
  %f = freeze i32 undef
  ret i32 %f
}

define i32 @plain_undef() {
  ret i32 undef
}

define i32 @undef_plus_itself() {
  %u = xor i32 undef, 0
  %r = add i32 %u, %u
  ret i32 %r
}

define i32 @undef_doubled() {
  %r = mul i32 undef, 2
  ret i32 %r
}

define i32 @odd() {
  ret i32 7
}

; two_guards -> one_guard: proved
; two_guards -> first_guard: refuted
define void @two_guards(i1 noundef %a, i1 noundef %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}

define void @one_guard(i1 noundef %a, i1 noundef %b) {
  %c = and i1 %a, %b
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"(i32 1) ]
  ret void
}

define void @first_guard(i1 noundef %a, i1 noundef %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  ret void
}

; p_then_q -> q_then_p: refuted
; p_apart -> q_then_p: proved
; p_then_q -> p_apart: refuted
define void @p_then_q(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i16 2, ptr %q
  ret void
}

define void @q_then_p(ptr %p, ptr %q) {
  store i16 2, ptr %q
  store i32 1, ptr %p
  ret void
}

define void @p_apart(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i16 2, ptr %q
  ret void
}

; load_only -> store_back: refuted
; moved -> loaded_and_stored: refuted
; loaded_and_stored -> moved: proved
; rebuilt -> other_pointer: unproved
define void @load_only(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @store_back(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @moved(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

define void @loaded_and_stored(ptr %p, ptr %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  ret void
}

define ptr @rebuilt(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  %r = getelementptr i8, ptr %p, i64 %d
  ret ptr %r
}

define ptr @other_pointer(ptr %p, ptr %q) {
  ret ptr %q
}

; load_after -> load_before: refuted
; load_first -> load_last: unproved
; exists_then_use -> use_then_load: unproved
define void @load_after(ptr %p) {
  call void @event()
  %v = load i8, ptr %p
  ret void
}

define void @load_before(ptr %p) {
  %v = load i8, ptr %p
  call void @event()
  ret void
}

define i8 @load_first(ptr %p) {
  %v = load i8, ptr %p
  call void @hidden()
  ret i8 %v
}

define i8 @load_last(ptr %p) {
  call void @hidden()
  %v = load i8, ptr %p
  ret i8 %v
}

define void @exists_then_use(ptr %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4) ]
  call void @use(ptr %p)
  ret void
}

define void @use_then_load(ptr %p) {
  call void @use(ptr %p)
  %x = load i32, ptr %p, align 1
  ret void
}

; zeros_hidden -> ones_hidden: refuted
; store_throw -> throw_only: unproved
; alive_in_use -> dead_in_use: unproved
; pass_on -> pass_on_apart: unproved
; store_peek -> peek_store: unproved
define void @zeros_hidden(ptr noalias %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  call void @event()
  ret void
}

define void @ones_hidden(ptr noalias %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  call void @event()
  ret void
}

define void @store_throw(ptr %p) {
  store i32 1, ptr %p
  call void @may_throw()
  store i32 2, ptr %p
  call void @event()
  ret void
}

define void @throw_only(ptr %p) {
  call void @may_throw()
  store i32 2, ptr %p
  call void @event()
  ret void
}

define void @alive_in_use() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 poison, ptr %a
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @dead_in_use() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %a)
  ret void
}

define void @pass_on(ptr %p, ptr %q) {
  call void @use_two(ptr %p, ptr %q)
  ret void
}

define void @pass_on_apart(ptr noalias %p, ptr %q) {
  call void @use_two(ptr %p, ptr %q)
  ret void
}

define i32 @store_peek(ptr %p) {
  store i8 1, ptr %p
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}

define i32 @peek_store(ptr %p) {
  %v = call i32 @peek(ptr %p)
  store i8 1, ptr %p
  ret i32 %v
}

; fast_left -> fast_right: proved
; fast_left -> strict_left: proved
; strict_left -> fast_left: unproved
; strict_left -> strict_swapped: proved
; fast_left -> fast_short: unproved
; times_one -> unchanged: proved
; plus_zero -> unchanged: refuted
define half @fast_left(half %a, half %b, half %c) {
  %s = fadd fast half %a, %b
  %t = fadd fast half %s, %c
  ret half %t
}

define half @fast_right(half %a, half %b, half %c) {
  %s = fadd fast half %c, %b
  %z = fadd fast half 0.0, %a
  %t = fadd fast half %z, %s
  ret half %t
}

define half @fast_short(half %a, half %b, half %c) {
  %s = fadd fast half %a, %b
  ret half %s
}

define half @strict_left(half %a, half %b, half %c) {
  %s = fadd half %a, %b
  %t = fadd half %s, %c
  ret half %t
}

define half @strict_swapped(half %a, half %b, half %c) {
  %s = fadd half %b, %a
  %t = fadd half %c, %s
  ret half %t
}

define half @times_one(half %a) {
  %r = fmul half %a, 1.0
  ret half %r
}

define half @plus_zero(half %a) {
  %r = fadd half %a, 0.0
  ret half %r
}

define half @unchanged(half %a) {
  ret half %a
}

; square_of_sum -> sum_of_squares: proved
define i64 @square_of_sum(i64 %a, i64 %b) {
  %s = add i64 %a, %b
  %r = mul i64 %s, %s
  ret i64 %r
}

define i64 @sum_of_squares(i64 %a, i64 %b) {
  %twice = shl i64 %a, 1
  %rest = add i64 %twice, %b
  %x = mul i64 %a, %a
  %y = mul i64 %rest, %b
  %r = add i64 %x, %y
  ret i64 %r
}
