define void @f(ptr %p) {
entry:
  store i16 0, ptr %p, align 2
  store volatile i8 0, ptr %p, align 1
  ret void
}
