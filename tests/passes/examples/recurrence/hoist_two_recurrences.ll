; expect: vectorised; sinking for %b fails (it drags %a's splice and then the store), so %narrow and %b.new are hoisted above %a.new
; opt-22: vectorises it at width 4 by hoisting (so do 20 and 21; 19 and older refuse)
;; path: hoisted %b
;; in vector.body: %narrow = ... %b.new = ... %a.new = ... store
define void @hoist_two_recurrences(ptr noalias noundef %dst, i32 noundef %k, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a = phi i32 [ 11, %entry ], [ %a.new, %loop ]
  %b = phi i32 [ 22, %entry ], [ %b.new, %loop ]
  %a.new = add i32 %b, 5
  %dst.i = getelementptr inbounds i32, ptr %dst, i64 %i
  store i32 %a, ptr %dst.i, align 4
  %narrow = trunc i64 %i to i32
  %b.new = xor i32 %narrow, %k
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
