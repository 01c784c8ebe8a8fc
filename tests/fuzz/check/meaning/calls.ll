@g = global i32 0
declare void @effect()
declare void @other()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare void @private() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

; in_order -> swapped: calls
; in_order -> dropped: calls
; dropped -> in_order: calls
; dropped -> promises_return: unproved
define void @in_order() {
  call void @effect()
  call void @other()
  ret void
}
define void @swapped() {
  call void @other()
  call void @effect()
  ret void
}
define void @dropped() {
  call void @effect()
  ret void
}
define void @promises_return() {
  call void @effect() willreturn
  ret void
}

; store_before -> store_after: calls
; store_before_private -> store_after_private: proved
define void @store_before() {
  store i32 1, ptr @g
  call void @effect()
  store i32 2, ptr @g
  ret void
}
define void @store_after() {
  call void @effect()
  store i32 2, ptr @g
  ret void
}
define void @store_before_private() {
  store i32 1, ptr @g
  call void @private()
  ret void
}
define void @store_after_private() {
  call void @private()
  store i32 1, ptr @g
  ret void
}

; load_after -> load_before: value
; load_after_noalias -> load_before: right
define i32 @load_after(ptr dereferenceable(4) align 4 %p) {
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @load_after_noalias(ptr noalias dereferenceable(4) align 4 %p) {
  call void @effect()
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @load_before(ptr dereferenceable(4) align 4 %p) {
  %r = load i32, ptr %p
  call void @effect()
  ret i32 %r
}

; divide_after -> divide_before: ub
; divide_before -> divide_after: proved
define i32 @divide_after(i32 %x) {
  call void @effect()
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @divide_before(i32 %x) {
  %r = udiv i32 1, %x
  call void @effect()
  ret i32 %r
}

; asks_twice -> asks_once: proved
; asks_once -> asks_other: value
; doubles -> follows: proved
; follows -> asks_once: unproved
define i32 @asks_twice(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @asks_once(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %r = shl i32 %a, 1
  ret i32 %r
}
define i32 @asks_other(i32 %x) {
  %a = call i32 @pure(i32 1)
  %r = shl i32 %a, 1
  ret i32 %r
}
define i32 @doubles(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @follows(i32 %x) {
  %r = call i32 @doubles(i32 %x)
  ret i32 %r
}

; prints -> puts_a_character: right
@x = constant [2 x i8] c"x\00"
define void @prints() {
  %n = call i32 (ptr, ...) @printf(ptr @x)
  ret void
}
define void @puts_a_character() {
  %n = call i32 @putchar(i32 120)
  ret void
}

; volatile_twice -> volatile_once: calls
; volatile_twice -> volatile_reuses: unproved
define i32 @volatile_twice() {
  %a = load volatile i32, ptr @g
  %b = load volatile i32, ptr @g
  ret i32 %b
}
define i32 @volatile_once() {
  %a = load volatile i32, ptr @g
  ret i32 %a
}
define i32 @volatile_reuses() {
  %a = load volatile i32, ptr @g
  %b = load volatile i32, ptr @g
  ret i32 %a
}

; The source's attributes limit the callee on both sides.
; load_after_noalias -> load_after: right
; hands_readonly -> hands: right
declare void @takes(ptr)
define i32 @hands_readonly(ptr noalias readonly %p) {
  call void @takes(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @hands(ptr noalias %p) {
  call void @takes(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

; speculates -> forgets_that_it_may: right
define i32 @speculates(i32 %x) {
  %r = call i32 @pure(i32 %x) speculatable
  ret i32 %r
}
define i32 @forgets_that_it_may(i32 %x) {
  %r = call i32 @pure(i32 %x)
  ret i32 %r
}

; compares_once -> compares_twice: right
declare i32 @memcmp(ptr, ptr, i64)
define i32 @compares_once(ptr %p, ptr %q) {
  %a = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = sub i32 %a, %a
  ret i32 %r
}
define i32 @compares_twice(ptr %p, ptr %q) {
  %a = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %b = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = sub i32 %a, %b
  ret i32 %r
}

; gives_one -> gives_its_twin: right
@one = private unnamed_addr constant i8 1
@twin = private unnamed_addr constant i8 1
define ptr @gives_one() {
  ret ptr @one
}
define ptr @gives_its_twin() {
  ret ptr @twin
}

; waits_in_a_loop -> in_no_hurry: unproved
define void @spin(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @waits_in_a_loop(i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  call void @spin(i1 %c)
  br i1 false, label %loop, label %done
done:
  ret void
}
define void @in_no_hurry(i1 noundef %c) {
  ret void
}
