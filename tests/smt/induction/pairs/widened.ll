; The counter is widened, and the address strength-reduced.
; wrong: %i.next = add nsw i32 %i, 2 => %i.next = add i32 %i, 2
define void @src(ptr %a, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %i.next, %loop ]
  %wide = sext i32 %i to i64
  %p = getelementptr i16, ptr %a, i64 %wide
  store i16 7, ptr %p
  %i.next = add nsw i32 %i, 2
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %a, i32 %from, i32 %n) {
entry:
  %first = sext i32 %from to i64
  %last = sext i32 %n to i64
  %start = getelementptr i16, ptr %a, i64 %first
  br label %loop
loop:
  %j = phi i64 [ %first, %entry ], [ %j.next, %loop ]
  %p = phi ptr [ %start, %entry ], [ %p.next, %loop ]
  store i16 7, ptr %p
  %j.next = add i64 %j, 2
  %p.next = getelementptr i8, ptr %p, i64 4
  %more = icmp slt i64 %j.next, %last
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
