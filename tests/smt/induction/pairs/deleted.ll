; The loop ends, and its result has a closed form.
; wrong: @llvm.umax.i32(i32 %n, i32 1) => @llvm.umin.i32(i32 %n, i32 70000)
; wrong: icmp ult i32 %i.next, %n => icmp ule i32 %i.next, %n
define i32 @src(i32 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, 5
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

define i32 @tgt(i32 %n, i32 %x) {
  %trips = call i32 @llvm.umax.i32(i32 %n, i32 1)
  %total = mul i32 %trips, 5
  %sum = add i32 %total, %x
  ret i32 %sum
}

declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
