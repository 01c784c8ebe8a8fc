; expect: fused under the first test; the phi that followed the first loop comes to follow the fused one
;; loops: 1
;; path: guarded-fused loop %first
;; count 1: icmp sgt
define i8 @guarded(ptr noalias %a, ptr noalias %b, i8 %n) {
entry:
  %any = icmp sgt i8 %n, 0
  br i1 %any, label %first, label %again
first:
  %i = phi i8 [ 0, %entry ], [ %i.next, %first ]
  %a.i = getelementptr inbounds i8, ptr %a, i8 %i
  store i8 %i, ptr %a.i
  %i.next = add nsw i8 %i, 1
  %i.more = icmp slt i8 %i.next, %n
  br i1 %i.more, label %first, label %again
again:
  %last = phi i8 [ -1, %entry ], [ %i, %first ]
  %still = icmp sgt i8 %n, 0
  br i1 %still, label %second, label %done
second:
  %j = phi i8 [ 0, %again ], [ %j.next, %second ]
  %b.j = getelementptr inbounds i8, ptr %b, i8 %j
  store i8 %n, ptr %b.j
  %j.next = add nsw i8 %j, 1
  %j.more = icmp slt i8 %j.next, %n
  br i1 %j.more, label %second, label %done
done:
  ret i8 %last
}
