; One copy of the loop for each value of %c, and the first iteration peeled off one of them.
; wrong: %j = phi i32 [ 1, %peeled ] => %j = phi i32 [ 2, %peeled ]
; wrong: i1 noundef %c => i1 %c
define i32 @src(i32 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %x = select i1 %c, i32 %i, i32 9
  call void @use(i32 %x)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @tgt(i32 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %peeled, label %other
peeled:
  call void @use(i32 0)
  %again = icmp ult i32 1, %n
  br i1 %again, label %one, label %exit
one:
  %j = phi i32 [ 1, %peeled ], [ %j.next, %one ]
  call void @use(i32 %j)
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j.next, %n
  br i1 %j.more, label %one, label %exit
other:
  %k = phi i32 [ 0, %entry ], [ %k.next, %other ]
  call void @use(i32 9)
  %k.next = add i32 %k, 1
  %k.more = icmp ult i32 %k.next, %n
  br i1 %k.more, label %other, label %exit
exit:
  %last = phi i32 [ 0, %peeled ], [ %j, %one ], [ %k, %other ]
  ret i32 %last
}

declare void @use(i32)
