; A load leaves a loop that writes just beyond it.
; wrong: %q = getelementptr inbounds i32, ptr %p, i64 %i.next => %q = getelementptr inbounds i32, ptr %p, i64 %i
define void @src(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x = load i32, ptr %p
  %i.next = add nuw nsw i64 %i, 1
  %y = add i32 %x, 1
  %q = getelementptr inbounds i32, ptr %p, i64 %i.next
  store i32 %y, ptr %q
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, i64 %n) {
entry:
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %q = getelementptr inbounds i32, ptr %p, i64 %i.next
  store i32 %y, ptr %q
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
