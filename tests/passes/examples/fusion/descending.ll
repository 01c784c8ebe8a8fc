; expect: unchanged because addresses fall, so the lower address read by the second loop is written one iteration later
; opt-22: does not fuse the loops
;; unchanged
;; refused: dependence %seen
define void @descending(ptr noalias noundef %a, ptr noalias noundef %b, i32 noundef %k) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %i.32 = trunc i64 %i to i32
  %made = add i32 %i.32, %k
  %down.i = sub nuw nsw i64 7, %i
  %to = getelementptr inbounds i32, ptr %a, i64 %down.i
  store i32 %made, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ne i64 %i.next, 6
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %down.j = sub nuw nsw i64 6, %j
  %from = getelementptr inbounds i32, ptr %a, i64 %down.j
  %seen = load i32, ptr %from, align 4
  %b.j = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %seen, ptr %b.j, align 4
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 6
  br i1 %j.more, label %second, label %done
done:
  ret void
}
