// Starts the page of `toyc report`, whose data is in the page itself.

function startReport() {
  /** @type {Contents} */
  const data = JSON.parse(String(document.querySelectorAll("#contents")[0].textContent));
  const { name, options } = data;
  document.title = `${name} · toyc report`;
  const title = html("hgroup", {}, [
    html("h1", { title: name }, [name.slice(name.lastIndexOf("/") + 1)]),
    html("small", {}, [options]),
  ]);
  document.body.append(viewFrame([title], [themeSwitch()]));
  onNewPlace(showPlace);
  showContents(data);
}

startReport();
