; The second loop reads what the first wrote in an earlier iteration.
; wrong: %back = add i64 %j, -1 => %back = add i64 %j, 1
; wrong: icmp ult i64 %j.next, %n => icmp ule i64 %j.next, %n
; wrong: ptr noalias %b => ptr %b
define void @src(ptr %a, ptr noalias %b, i64 %n) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %p
  %i.next = add nuw i64 %i, 1
  %i.more = icmp ult i64 %i.next, %n
  br i1 %i.more, label %first, label %second
second:
  %j = phi i64 [ 0, %first ], [ %j.next, %second ]
  %back = add i64 %j, -1
  %q = getelementptr inbounds i64, ptr %a, i64 %back
  %x = load i64, ptr %q
  %r = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %x, ptr %r
  %j.next = add nuw i64 %j, 1
  %j.more = icmp ult i64 %j.next, %n
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define void @tgt(ptr %a, ptr noalias %b, i64 %n) {
entry:
  br label %both
both:
  %j = phi i64 [ 0, %entry ], [ %j.next, %both ]
  %p = getelementptr inbounds i64, ptr %a, i64 %j
  store i64 %j, ptr %p
  %back = add i64 %j, -1
  %q = getelementptr inbounds i64, ptr %a, i64 %back
  %x = load i64, ptr %q
  %r = getelementptr inbounds i64, ptr %b, i64 %j
  store i64 %x, ptr %r
  %j.next = add nuw i64 %j, 1
  %more = icmp ugt i64 %n, %j.next
  br i1 %more, label %both, label %exit
exit:
  ret void
}
