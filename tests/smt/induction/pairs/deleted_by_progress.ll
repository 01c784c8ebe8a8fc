; Only mustprogress says that the loop ends.
; wrong: @src(i32 %n) mustprogress => @src(i32 %n)
define i32 @src(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i32 %i, 2
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i.next
}

define i32 @tgt(i32 %n) {
  ret i32 %n
}
