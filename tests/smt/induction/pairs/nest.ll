; The source has UB if the inner loop leaves in its first round. That says nothing of the runs in which it does not.
; wrong: %result = add i32 %q, 0 => %result = select i1 %late, i32 2, i32 %q
define i32 @src(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j, %m
  br i1 %more, label %inner, label %latch
latch:
  %q = udiv i32 100, %j
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %q
}

define i32 @tgt(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %latch
latch:
  %q = udiv i32 100, %m
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  %late = icmp eq i32 %i, 70001
  %result = add i32 %q, 0
  ret i32 %result
}
