; A sum lives in a register, and is stored after the loop.
; wrong: ptr noalias %sum => ptr %sum
; wrong: store i32 %t.next, ptr %sum => store i32 %t, ptr %sum
define void @src(ptr noalias %sum, ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %s = load i32, ptr %sum
  %s.next = add i32 %s, %x
  store i32 %s.next, ptr %sum
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr noalias %sum, ptr %a, i64 %n) {
entry:
  %start = load i32, ptr %sum
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %t = phi i32 [ %start, %entry ], [ %t.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %t.next = add i32 %t, %x
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %t.next, ptr %sum
  ret void
}
