; expect: the call leaves its conditional block and loses noundef; the division could trap, and stays
;; in entry: %low = call i8 @llvm.umin.i8(i8 %a, i8 %b)
;; refused: may-trap %share
define void @speculated_call(ptr %out, i8 %a, i8 %b, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %late = icmp eq i8 %i, 2
  br i1 %late, label %then, label %latch
then:
  %low = call noundef i8 @llvm.umin.i8(i8 noundef %a, i8 %b)
  %share = udiv i8 %low, %b
  store i8 %share, ptr %out
  br label %latch
latch:
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare i8 @llvm.umin.i8(i8, i8)
