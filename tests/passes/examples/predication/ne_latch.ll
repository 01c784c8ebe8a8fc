; expect: unchanged because the latch tests != and %from + 1 u<= %n is not known (from=3, n=2, len=6 runs on until the guard fails)
; opt-22: leaves it unchanged
;; unchanged
;; refused: ne-unproved %inside
define void @ne_latch(ptr noalias noundef %a, i32 noundef %len, i32 noundef %from, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %i.next, %loop ]
  %inside = icmp ult i32 %i, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i32 %i) ]
  %wide = zext i32 %i to i64
  %a.i = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 %i, ptr %a.i, align 4
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare void @llvm.experimental.guard(i1, ...)
