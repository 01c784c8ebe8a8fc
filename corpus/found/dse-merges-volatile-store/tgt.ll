define void @f(ptr %p) {
entry:
  store i16 0, ptr %p, align 2
  ret void
}
