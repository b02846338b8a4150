; The sum of 1 to n, as a front end would write it. Mem2Reg turns both variables into phis.
declare i32 @get_int()
declare void @put_int(i32)

define i32 @main() {
entry:
  %n = alloca i32
  %sum = alloca i32
  %input = call i32 @get_int()
  store i32 %input, i32* %n
  store i32 0, i32* %sum
  br label %test
test:
  %left = load i32, i32* %n
  %old = load i32, i32* %sum
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %body, label %done
body:
  %new = add i32 %old, %left
  store i32 %new, i32* %sum
  %fewer = sub i32 %left, 1
  store i32 %fewer, i32* %n
  br label %test
done:
  call void @put_int(i32 %old)
  ret i32 0
}
