; expect: vectorised; with n=0 there are 256 iterations, and the trip count wraps to 0
;; path: reduction %sum
;; path: reduction %most
;; in vector.body: %sum.next = add <4 x i8>
define i8 @count_wraps(i8 %n, i8 %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi i8 [ 3, %entry ], [ %x.next, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %sum.next, %loop ]
  %most = phi i8 [ 0, %entry ], [ %most.next, %loop ]
  %sum.next = add nsw i8 %sum, %x
  %less = icmp slt i8 %most, %i
  %most.next = select i1 %less, i8 %i, i8 %most
  %x.next = add i8 %x, %step
  %i.next = add i8 %i, 1
  %more = icmp ne i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %result = xor i8 %sum.next, %most.next
  ret i8 %result
}
