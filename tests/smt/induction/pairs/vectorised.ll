; A reduction and a recurrence at width 4, with a remainder loop.
; wrong: <i32 3, i32 4, i32 5, i32 6> => <i32 2, i32 4, i32 5, i32 6>
; wrong: %sums.next = add <4 x i32> => %sums.next = add nsw <4 x i32>
; wrong: %whole = and i64 %n, -4 => %whole = and i64 %n, -2
; wrong: extractelement <4 x i32> %wide, i32 3 => extractelement <4 x i32> %wide, i32 2
define i32 @src(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %last = phi i32 [ 1, %entry ], [ %x, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %d = xor i32 %x, %last
  %sum.next = add nsw i32 %sum, %d
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

define i32 @tgt(ptr %a, i64 %n) {
entry:
  %whole = and i64 %n, -4
  %short = icmp ult i64 %n, 4
  br i1 %short, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector ]
  %lasts = phi <4 x i32> [ <i32 0, i32 0, i32 0, i32 1>, %entry ], [ %wide, %vector ]
  %sums = phi <4 x i32> [ zeroinitializer, %entry ], [ %sums.next, %vector ]
  %q = getelementptr inbounds i32, ptr %a, i64 %index
  %wide = load <4 x i32>, ptr %q, align 4
  %splice = shufflevector <4 x i32> %lasts, <4 x i32> %wide, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  %ds = xor <4 x i32> %wide, %splice
  %sums.next = add <4 x i32> %sums, %ds
  %index.next = add nuw i64 %index, 4
  %done = icmp eq i64 %index.next, %whole
  br i1 %done, label %middle, label %vector
middle:
  %total = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums.next)
  %final = extractelement <4 x i32> %wide, i32 3
  %even = icmp eq i64 %n, %whole
  br i1 %even, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %whole, %middle ], [ %i.next, %loop ]
  %last = phi i32 [ 1, %entry ], [ %final, %middle ], [ %x, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %middle ], [ %sum.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %d = xor i32 %x, %last
  %sum.next = add nsw i32 %sum, %d
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ %total, %middle ], [ %sum.next, %loop ]
  ret i32 %result
}

declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
