; marks_nonnull_local -> returns_one: proved
; aligns_local -> underaligns_local: ub
declare void @llvm.lifetime.start.p0(ptr)
define i32 @marks_nonnull_local() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr nonnull %a)
  store i32 1, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @returns_one() {
  ret i32 1
}
define i32 @aligns_local() {
  %a = alloca i32, align 16
  store i32 1, ptr %a, align 16
  ret i32 0
}
define i32 @underaligns_local() {
  %a = alloca i32, align 4
  store i32 1, ptr %a, align 16
  ret i32 0
}
