; expect: vectorised; addresses fall, so lanes are reversed after the load and before the store
;; in vector.body: load <4 x i16> ... <i32 3, i32 2, i32 1, i32 0> ... %last.splice ... <i32 3, i32 2, i32 1, i32 0> ... store
define void @descending(ptr %end, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = phi ptr [ %end, %entry ], [ %p.next, %loop ]
  %last = phi i16 [ 7, %entry ], [ %x, %loop ]
  %x = load i16, ptr %p
  store i16 %last, ptr %p
  %p.next = getelementptr i16, ptr %p, i64 -1
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
