; expect: unchanged because the second loop must see only the last value the first loop left in a[2]
; opt-22: fuses the loops, wrongly: with k=10, b becomes 10..15 instead of six times 15
;; unchanged
;; refused: dependence %seen
define void @fixed_address(ptr noalias noundef %a, ptr noalias noundef %b, i32 noundef %k) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %i.32 = trunc i64 %i to i32
  %made = add i32 %i.32, %k
  %to = getelementptr inbounds i32, ptr %a, i64 2
  store i32 %made, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ne i64 %i.next, 6
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %from = getelementptr inbounds i32, ptr %a, i64 2
  %seen = load i32, ptr %from, align 4
  %b.j = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %seen, ptr %b.j, align 4
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 6
  br i1 %j.more, label %second, label %done
done:
  ret void
}
