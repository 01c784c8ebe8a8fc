; The rest is the harness. It runs @run.src, then @run.tgt, each on fresh memory. All that it prints about one
; goes into a digest, and the exit status is 1 if the two digests differ.

@side = global i32 0
@digest = global [2 x i64] zeroinitializer
@text.src = constant [5 x i8] c"src:\00"
@text.tgt = constant [6 x i8] c"\0Atgt:\00"
@text.same = constant [15 x i8] c"\0Aboth agree.\0A\00\00"
@text.different = constant [15 x i8] c"\0Athey differ.\0A\00"
@text.words = constant [4 x i8] c" %s\00"
@text.integer = constant [6 x i8] c" %lld\00"
@text.real = constant [7 x i8] c" %.17g\00"
@text.poison = constant [7 x i8] c"poison\00"

declare i32 @dprintf(i32, ptr, ...)
declare void @_exit(i32)

define void @note(i64 %value) {
  %side = load i32, ptr @side
  %place = getelementptr i64, ptr @digest, i32 %side
  %old = load i64, ptr %place
  %mixed = mul i64 %old, 1099511628211
  %moved = add i64 %mixed, 1
  %new = add i64 %moved, %value
  store i64 %new, ptr %place
  ret void
}

define void @say(ptr %text) {
  %identity = ptrtoint ptr %text to i64
  call void @note(i64 %identity)
  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @text.words, ptr %text)
  ret void
}

; A real number comes as the bits of a double.
define void @show(i64 %value, i1 %poison, i1 %real) {
  br i1 %poison, label %undefined, label %defined
undefined:
  call void @say(ptr @text.poison)
  ret void
defined:
  call void @note(i64 %value)
  br i1 %real, label %fraction, label %whole
fraction:
  %double = bitcast i64 %value to double
  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @text.real, double %double)
  ret void
whole:
  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @text.integer, i64 %value)
  ret void
}

; Ends one run, and starts the next or exits.
define void @finish() {
  %side = load i32, ptr @side
  %first = icmp eq i32 %side, 0
  br i1 %first, label %next, label %compare
next:
  store i32 1, ptr @side
  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @text.tgt)
  call void @reset()
  call void @run.tgt()
  unreachable
compare:
  %second = getelementptr i64, ptr @digest, i32 1
  %a = load i64, ptr @digest
  %b = load i64, ptr %second
  %differ = icmp ne i64 %a, %b
  %text = select i1 %differ, ptr @text.different, ptr @text.same
  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr %text)
  %status = zext i1 %differ to i32
  call void @_exit(i32 %status)
  unreachable
}

define i32 @main() {
  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @text.src)
  call void @reset()
  call void @run.src()
  unreachable
}
