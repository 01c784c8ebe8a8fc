; expect: widened, because the entry test proves 1 u<= %n, so the latch's != is u<
;; path: ne-latch loop %loop
;; in loop.preheader: icmp ult i8 0, %len ... icmp ule i8 %n, %len
define void @ne_after_entry_test(i8 noundef %len, i8 noundef %n) {
entry:
  %none = icmp eq i8 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %inside = icmp ult i8 %i, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i8 %i) ]
  %i.next = add i8 %i, 1
  %more = icmp ne i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare void @llvm.experimental.guard(i1, ...)
